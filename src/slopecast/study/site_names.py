"""The names and labels of new sites."""

import re
import unicodedata
from collections.abc import Container
from itertools import count
from pathlib import Path

from slopecast.pipeline.settings import RESERVED_NAMES, SLUG
from slopecast.records.io.columns import Selection, own_name
from slopecast.study.file_keys import Keys


def named_sites(
    found: list[Selection], keys: Keys, name: str | None, taken: Container[str], *, alone: bool
) -> dict[str, Keys]:
    """A site for each series that was found. One that is `alone` in its file takes its name."""
    stem = Path(keys["file"]).stem
    sites: dict[str, Keys] = {}
    for selection in found:
        own = own_name(selection)
        if alone:
            station = keys.get("station")
            label = keys.get("label") or name or selection.get("station") or station or stem
            column = keys.get("displacement_column", "") if slug(stem) in taken else ""
            wish = name or station or f"{stem} {column}"
        else:
            own = own or selection.get("displacement_column", "")
            label = f"{keys.get('label') or name or ''} {own}".strip()
            wish = f"{name or ''} {own}"
        base = slug(wish) or slug(stem) or "site"
        free = free_name(base, taken, sites)
        shared = {key: value for key, value in keys.items() if key != "station"}
        sites[free] = shared | selection | {"label": label}
    return sites


def free_name(base: str, *taken: Container[str]) -> str:
    """The first of `base`, `base-2`, `base-3` and so on that is not taken.

    >>> free_name("toe", {"toe"}, {"toe-2"})
    'toe-3'
    """
    names = (base if n == 1 else f"{base}-{n}" for n in count(1))
    return next(name for name in names if not any(name in used for used in taken))


def slug(text: str) -> str:
    """A name that a shell, DVC and any file system all leave alone; empty if there is none.

    >>> slug("Åknes $(rm) 2"), slug("101"), slug("八字门")
    ('aknes-rm-2', 'site-101', '')
    """
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    name = plain if SLUG.fullmatch(plain) else "-".join(re.findall("[a-z0-9]+", plain))
    name = name[:60].rstrip("-_")
    return f"site-{name}" if name[:1].isdigit() or name in RESERVED_NAMES else name
