"""The functions in a study's `models` folder: who uses them, their files and their settings."""

import ast
import re
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Any

from slopecast.errors import SlopecastError
from slopecast.pipeline.settings import OWN_NAME, Settings
from slopecast.pipeline.study import Study

FOLDER = "models"


def is_own(name: str) -> bool:
    """Whether a model's or method's name points into the study's folder."""
    return bool(OWN_NAME.fullmatch(name))


def names_by_stage(study: Study) -> dict[str, list[str]]:
    """The study's own functions that each stage calls."""
    settings = Settings.checked(study.params)
    return {
        "comparison": list(settings.comparison.models),
        "threshold_comparison": list(settings.threshold_comparison.methods),
        "outlook": list(filter(is_own, [settings.outlook.model, settings.outlook.method])),
    }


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


def load_own(study: Study, name: str, arguments: int) -> Callable[..., Any]:
    """The function with its settings filled in. It must take `arguments` values besides."""
    file, function_name = _parts(name)
    if not (study.root / FOLDER / f"{file}.py").is_file():
        raise SlopecastError(f"{name}: the study has no file {FOLDER}/{file}.py")
    if sys.path[0] != str(study.root):
        sys.path.insert(0, str(study.root))
    function = getattr(import_module(f"{FOLDER}.{file}"), function_name, None)
    if not callable(function):
        raise SlopecastError(f"{name}: {FOLDER}/{file}.py has no function {function_name}")
    settings = own_settings(study, name)
    try:
        signature(function).bind(*range(arguments), **settings)
    except TypeError as error:
        raise SlopecastError(f"{name} cannot be called with its settings: {error}") from None
    configured = partial(function, **settings)
    vars(configured).update(getattr(function, "__dict__", {}))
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
