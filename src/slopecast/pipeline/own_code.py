"""What is in a study's `models` folder: who uses it, its files and its settings."""

import ast
import re
import sys
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import partial
from importlib import import_module, invalidate_caches
from inspect import isclass, signature
from pathlib import Path
from typing import Any

import cloudpickle

from slopecast.errors import SlopecastError, naming
from slopecast.parts import OWN_NAME
from slopecast.pipeline.study import Study

FOLDER = "models"
PART_KEYS = {"denoiser", "method", "inputs", "learner", "optimiser", "classifiers"}
"""The settings that choose a part of a paper's method."""


def is_own(name: object) -> bool:
    """Whether a setting's value points into the study's folder."""
    return isinstance(name, str) and bool(OWN_NAME.fullmatch(name))


def own_names(settings: Any) -> Iterator[str]:
    """Every value among the settings, at any depth, that points into the study's folder."""
    if isinstance(settings, Mapping | list | tuple):
        for value in settings.values() if isinstance(settings, Mapping) else settings:
            yield from own_names(value)
    elif is_own(settings):
        yield settings


def with_own_parts(study: Study, settings: Any, key: str = "") -> Any:
    """The settings, with the thing itself for each name of one of the study's own parts."""
    if isinstance(settings, Mapping):
        return {name: with_own_parts(study, value, name) for name, value in settings.items()}
    if isinstance(settings, list | tuple):
        return [with_own_parts(study, value, key) for value in settings]
    return load_own(study, settings) if key in PART_KEYS and is_own(settings) else settings


def own_settings(study: Study, name: str) -> dict[str, Any]:
    """The keyword arguments that `params.yaml` gives to `models.FILE:FUNCTION`."""
    file, function = _parts(name)
    return study.params.get(FOLDER, {}).get(file, {}).get(function, {})


def check_settings_are_used(study: Study) -> None:
    """Refuse settings for a function that is not there, since they would silently do nothing."""
    for file, functions in study.params.get(FOLDER, {}).items():
        path = study.root / FOLDER / f"{file}.py"
        words = path.read_text("utf-8", "replace") if path.is_file() else ""
        for function in functions:
            if not re.search(rf"\b{re.escape(function)}\b", words):
                raise SlopecastError(
                    f"params.yaml: models.{file}.{function}: "
                    f"there is no {function} in {FOLDER}/{file}.py"
                )


def own_files(study: Study, name: str) -> list[Path]:
    """The function's file, the files of the folder that it imports, and all that are no code."""
    folder = study.root / FOLDER
    found = {folder / "__init__.py"}
    waiting = {folder / f"{_parts(name)[0]}.py", *found}
    while waiting:
        found |= waiting
        waiting = {each for path in waiting for each in _imported(folder, path)} - found
    data = {
        path
        for path in folder.rglob("*")
        if path.suffix not in (".py", ".pyc")
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    }
    return sorted(filter(Path.is_file, found | data))


def forget_own_modules() -> None:
    """Have the folder's files read again, since a notebook's kernel outlives an edit to them."""
    for module in [name for name in sys.modules if name.partition(".")[0] == FOLDER]:
        del sys.modules[module]
    invalidate_caches()


def load_own(study: Study, name: str, arguments: int | None = None) -> Any:
    """A function, estimator or hybrid of the study's own, with its settings filled in.

    A function must take `arguments` values besides, where that is given.
    """
    file, member = _parts(name)
    if not (study.root / FOLDER / f"{file}.py").is_file():
        raise SlopecastError(f"{name}: the study has no file {FOLDER}/{file}.py")
    if sys.path[0] != str(study.root):
        sys.path.insert(0, str(study.root))
    found: Any = getattr(import_module(f"{FOLDER}.{file}"), member, None)
    # A worker may not have the folder, or may have read an earlier state of it.
    cloudpickle.register_pickle_by_value(sys.modules[FOLDER])
    settings = own_settings(study, name)
    if hasattr(found, "with_hindsight"):
        with naming(name):
            return found.changed(with_own_parts(study, settings))
    is_estimator = hasattr(found, "set_params") and not isclass(found)
    if not is_estimator and not callable(found):
        raise SlopecastError(f"{name}: {FOLDER}/{file}.py has no function {member}")
    try:
        if is_estimator:
            configured = deepcopy(found).set_params(**settings)
        else:
            bind = signature(found).bind_partial if arguments is None else signature(found).bind
            bind(*range(arguments or 0), **settings)
            configured = partial(found, **settings)
            vars(configured).update({} if isclass(found) else getattr(found, "__dict__", {}))
    except (TypeError, ValueError) as error:
        raise SlopecastError(f"{name} cannot be called with its settings: {error}") from None
    configured.__name__ = name
    return configured


def _parts(name: str) -> tuple[str, str]:
    module, _, function = name.partition(":")
    return module.removeprefix(f"{FOLDER}."), function


def _imported(folder: Path, path: Path) -> set[Path]:
    """The folder's files and packages whose names stand in the file's import statements."""
    try:
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
    except (OSError, SyntaxError):  # left for the stage that imports it to report
        return set()
    dotted = [node.name for node in nodes if isinstance(node, ast.alias)]
    dotted += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    words = {word for name in dotted for word in name.split(".")}
    return {
        each
        for each in folder.rglob("*.py")
        if words & set(each.relative_to(folder).with_suffix("").parts)
    }
