"""Carrying a user's changes from one version of a notebook over to the next."""

import ast
import builtins
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

Cell = dict[str, Any]


class CannotCarry(Exception):
    """The user's changes do not fit the new notebook. The message says why."""


def merge_notebook(base: bytes, own: bytes, new: bytes) -> tuple[bytes, str]:
    """The new notebook with the user's changes; and what became of those, if there are any.

    `base` is the notebook as the user got it. Running it by hand, or saving it, is no change.
    """
    notebook, stock = json.loads(new), json.loads(base)["cells"]
    try:
        users = json.loads(own)["cells"]
        if list(map(_source, users)) == list(map(_source, stock)):
            return new, ""
        notebook["cells"] = _merged_cells(stock, users, notebook["cells"])
        _check_names(notebook["cells"])
    except (ValueError, KeyError, TypeError):
        return new, "updated WITHOUT your changes, since it could not be read"
    except CannotCarry as cause:
        return new, f"updated WITHOUT your changes, since {cause}"
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    return text.encode(), "updated, with your changes carried over"


def _merged_cells(stock: list[Cell], users: list[Cell], new: list[Cell]) -> list[Cell]:
    """The new cells, with the user's edits made in them and the user's own cells between them."""
    stock_ids = {_source(cell): cell["id"] for cell in stock}
    stock_sources = {cell["id"]: _source(cell) for cell in stock}
    new_ids = {cell["id"] for cell in new}
    edited: dict[str, str] = {}
    added_after: dict[str | None, list[Cell]] = {}
    previous = None
    for cell in users:
        # A cell is known by its text where it can be, since some tools renumber the cells.
        identity = stock_ids.get(_source(cell)) or str(cell.get("id"))
        if identity not in stock_sources or identity in edited:
            added_after.setdefault(previous, []).append(cell)
            continue
        edited[identity] = _source(cell)
        if identity in new_ids:
            previous = identity
        elif edited[identity] != stock_sources[identity]:
            raise CannotCarry("a cell that you changed is no longer there")

    merged = list(added_after.get(None, []))
    for cell in new:
        identity = cell["id"]
        if identity in edited:
            text = _merged_text(stock_sources[identity], edited[identity], _source(cell))
            merged.append(cell | {"source": text.splitlines(keepends=True)})
        elif identity not in stock_sources:  # new in this version; else the user deleted it
            merged.append(cell)
        merged += added_after.get(identity, [])
    seen = set()
    for place, cell in enumerate(merged):
        if cell.get("id") in seen or "id" not in cell:
            cell["id"] = f"own-{place}"
        seen.add(cell["id"])
    return merged


def _merged_text(base: str, own: str, new: str) -> str:
    """Both sides' changes to a cell, merged line by line as git does."""
    if own == base or new in (base, own):
        return new if own == base else own
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("own", "base", "new")]
        for path, text in zip(paths, (own, base, new), strict=True):
            path.write_bytes(text.encode() + b"\n")
        merge = subprocess.run(["git", "merge-file", "--stdout", *paths], capture_output=True)
    if merge.returncode:
        raise CannotCarry("the new version changes the same lines")
    return merge.stdout.decode().removesuffix("\n")


def _check_names(cells: list[Cell]) -> None:
    """Refuse code that needs a name which the new package or notebook no longer has."""
    from IPython.core.inputtransformer2 import TransformerManager

    code = [_source(cell) for cell in cells if cell["cell_type"] == "code"]
    try:
        tree = ast.parse("\n".join(map(TransformerManager().transform_cell, code)))
    except SyntaxError:
        raise CannotCarry("its code cannot be parsed") from None
    nodes = list(ast.walk(tree))
    for name in _imported_from_slopecast(nodes):
        try:
            resolve_name(name)
        except (ImportError, AttributeError):
            raise CannotCarry(f"they import {name}, which has moved") from None
    bound = {*dir(builtins), "display", "get_ipython", *_bound_names(nodes)}
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    if "*" not in bound and (unknown := sorted(used - bound)):
        raise CannotCarry(f"they use `{unknown[0]}`, which the new notebook does not define")


def _imported_from_slopecast(nodes: list[ast.AST]) -> list[str]:
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}".removesuffix(".*") for alias in node.names]
    return [name for name in names if name.startswith("slopecast.")]


def _bound_names(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.arg):
            yield node.arg
        elif name := getattr(node, "name", None):  # a function, a class or an exception
            yield name


def _source(cell: Cell) -> str:
    return "".join(cell["source"])
