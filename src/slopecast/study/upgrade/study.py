"""The steps of an upgrade. Each replaces one file whole, so it is safe to stop at any point."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from slopecast.errors import SlopecastError
from slopecast.files import write_whole
from slopecast.pipeline import template
from slopecast.study.upgrade.guesses import keep_readings
from slopecast.study.upgrade.notebooks import merge_notebook
from slopecast.study.upgrade.yaml_files import merge_stages, with_new_settings

FORMAT_1_STOCK = Path(__file__).with_name("format_1")
"""A study of format 1 kept no stock copies, so the package holds them."""
KEPT_FOLDER = Path("before-upgrade")


def upgrade(root: Path) -> list[str]:
    """Bring the study at `root` up to date, and return a line for each thing done."""
    if template.is_current(root):
        return []
    if (root / template.OWN_CODE).is_dir():
        raise SlopecastError("this study has its own copy of the code; update it with git instead")
    done = [*_add_settings(root), *_add_lines(root), *keep_readings(root)]
    for name, new in template.stock_files(template.FOLLOWING_FILES).items():
        done += _follow(root, name, new)
    if old_results := list(root.glob("data/interim/*/*.pkl")):
        stages = {_stage(name) for name in template.stock_files(template.FOLLOWING_FILES)}
        for path in old_results:
            if path.stem in stages:
                path.unlink()
        done.append("data/interim: removed the cached results, which `dvc repro` rebuilds")
    write_whole(root / template.FORMAT_FILE, f"{template.FORMAT}\n")
    return [*done, f"The study now has format {template.FORMAT}."]


def _add_settings(root: Path) -> Iterator[str]:
    name = Path("params.yaml")
    stock = template.stock_files((str(name),))[name]
    text, added = with_new_settings((root / name).read_bytes(), stock)
    if added:
        write_whole(root / name, text)
        yield f"params.yaml: added {', '.join(added)}, with their defaults"


def _add_lines(root: Path) -> Iterator[str]:
    for name, stock in template.stock_files(template.LISTING_FILES).items():
        lines = (root / name).read_bytes().splitlines() if (root / name).exists() else []
        if missing := [line for line in stock.splitlines() if line not in lines]:
            write_whole(root / name, b"".join(line + b"\n" for line in lines + missing))
            yield f"{name}: added {', '.join(line.decode() for line in missing)}"


def _follow(root: Path, name: Path, new: bytes) -> Iterator[str]:
    """Replace one file by its new version, with the user's changes carried over."""
    # A notebook's number may change between versions; the stage that it names does not.
    pattern = f"[0-9][0-9]_{_stage(name)}.ipynb" if name.suffix == ".ipynb" else name.name
    earlier = sorted((root / name.parent).glob(pattern))
    stock_pattern = pattern + template.STOCK_SUFFIX
    own_stock = sorted((root / template.STOCK_FOLDER).glob(stock_pattern))
    stock = [*own_stock, *FORMAT_1_STOCK.glob(stock_pattern)]
    base = stock[0].read_bytes() if stock else new
    own = earlier[0].read_bytes() if earlier else None

    if own is None:
        write_whole(root / name, new)
        yield f"{name.as_posix()}: added"
    elif base == new or own == new:
        write_whole(root / name, own)
    else:
        merge = merge_notebook if name.suffix == ".ipynb" else merge_stages
        content, outcome = merge(base, own, new)
        if outcome:
            outcome += f"; yours is kept as {_keep(root, name, own).as_posix()}"
        write_whole(root / name, content)
        yield f"{name.as_posix()}: {outcome or 'updated'}"
    write_whole(root / template.stock_copy(name), new)
    for path in {*earlier[:1], *own_stock} - {root / name, root / template.stock_copy(name)}:
        path.unlink()


def _stage(notebook: Path) -> str:
    return notebook.stem.partition("_")[2]


def _keep(root: Path, name: Path, content: bytes) -> Path:
    """Keep the user's file untouched, and never over one that was kept before."""
    # DVC would run a second dvc.yaml, so that one gets another ending.
    suffix = name.suffix if name.suffix == ".ipynb" else f"{name.suffix}.txt"
    names = (KEPT_FOLDER / f"{name.stem}{f'.{n}' if n > 1 else ''}{suffix}" for n in count(1))
    kept = next(x for x in names if not (root / x).exists() or (root / x).read_bytes() == content)
    write_whole(root / kept, content)
    return kept
