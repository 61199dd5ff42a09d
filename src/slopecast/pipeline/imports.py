"""The files of the package that some code uses, found from its text without running it."""

import re
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
MENTION = re.compile(
    r"""from\ +(?P<package>slopecast[\w.]*)\ +import\ +(?P<names>\([^)]*\)|.*)
    | import\ +(?P<module>slopecast[\w.]*)
    | "(?P<registered>slopecast\.[\w.]+):\w+" """,
    re.VERBOSE,
)
"""An import, or the home of an entry in a registry."""
SCHEMA = PACKAGE / "pipeline" / "settings.py"
"""It lists every stage's settings. A stage reaches its own through the code that reads them."""


class Imports:
    """The package's imports as they stand now. Each file is read once."""

    def __init__(self) -> None:
        self._imported: dict[Path, set[Path]] = {SCHEMA: set()}

    def files_used_by(self, code: str) -> list[Path]:
        """Every module that the code may run, with the weights and templates beside those."""
        found: set[Path] = set()
        waiting = set(_mentioned(code))
        while waiting:
            found |= waiting
            for module in waiting - self._imported.keys():
                self._imported[module] = set(_mentioned(module.read_text("utf-8")))
            waiting = set().union(*(self._imported[module] for module in waiting)) - found
        beside = (path for folder in {each.parent for each in found} for path in folder.iterdir())
        data = {path for path in beside if path.suffix in (".npz", ".html", ".yaml", ".csv")}
        return sorted(found | data)


def _mentioned(code: str) -> Iterator[Path]:
    for mention in MENTION.finditer(code):
        home = mention["package"] or mention["module"] or mention["registered"]
        for name in re.findall(r"\w+", mention["names"] or "") or [""]:
            if path := _file_of(f"{home}.{name}") or _file_of(home):
                yield path


def _file_of(module: str) -> Path | None:
    place = PACKAGE.joinpath(*module.split(".")[1:])
    candidates = place / "__init__.py", place.with_name(f"{place.name}.py")
    return next(filter(Path.is_file, candidates), None)
