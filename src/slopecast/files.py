"""Writing a file so that readers see the old one or the new one, and never a part."""

import os
from contextlib import suppress
from pathlib import Path

from slopecast.errors import SlopecastError


def write_whole(path: Path, content: str | bytes) -> None:
    """Write beside `path`, then rename: an interruption leaves the earlier file as it was."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    except OSError as error:
        raise SlopecastError(f"{path}: cannot be written ({error.strerror})") from None
    finally:
        with suppress(OSError):  # once renamed, it is gone
            draft.unlink()
