"""The files that a study gets from slopecast, and whether a study's copies are current."""

from pathlib import Path

from slopecast.errors import SlopecastError

FORMAT = 3
"""Raised by each release that changes a study's files. A study without the marker is format 1."""
FORMAT_FILE = Path(".slopecast", "format")
STOCK_FOLDER = Path(".slopecast", "stock")
"""Holds `dvc.yaml` and the notebooks as the study got them, to tell the user's changes by."""
STOCK_SUFFIX = ".stock"
"""Keeps DVC and Jupyter from taking those copies for the real files."""

FOLLOWING_FILES = ("dvc.yaml", "notebooks/*.ipynb")
"""These follow the installed package."""
LISTING_FILES = (".gitignore", ".gitattributes", ".dvcignore", ".dvc/.gitignore")
"""These are lists of lines, to which a user may add."""
STUDY_FILES = (
    *FOLLOWING_FILES,
    *LISTING_FILES,
    "params.yaml",
    "data/raw/README.md",
    ".dvc/config",
    FORMAT_FILE.as_posix(),
)
"""`pyproject.toml` packs the same files into the wheel."""

OWN_CODE = "src/slopecast"
"""A study that has this folder runs that code, and not the installed package."""


def stock_files(patterns: tuple[str, ...]) -> dict[Path, bytes]:
    """The content that a new study's files have, by their paths within it."""
    packed = Path(__file__).with_name("study_files")
    folder = packed if packed.is_dir() else Path(__file__).parents[3]  # a wheel, or a checkout
    paths = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def stock_copy(name: Path) -> Path:
    """Where a study keeps one of `FOLLOWING_FILES` as it first came."""
    return STOCK_FOLDER / (name.name + STOCK_SUFFIX)


def study_format(root: Path) -> int:
    """The study's format, unless it is newer than this version can read."""
    marker = root / FORMAT_FILE
    text = marker.read_text("ascii", "replace").strip() if marker.exists() else "1"
    if not text.isdigit():
        raise SlopecastError(f"{FORMAT_FILE} should hold a number; restore it with git")
    if int(text) > FORMAT:
        raise SlopecastError(
            f"this study has format {text}, and this slopecast reads up to {FORMAT}; "
            "install a newer slopecast"
        )
    return int(text)


def is_current(root: Path) -> bool:
    """Whether the study's stages and notebooks are those of the installed version."""
    if study_format(root) < FORMAT:
        return False
    if (root / OWN_CODE).is_dir():
        return True
    copies = {root / stock_copy(name): new for name, new in stock_files(FOLLOWING_FILES).items()}
    return all(path.exists() and path.read_bytes() == new for path, new in copies.items())
