"""The manual against the code."""

import inspect
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

import slopecast

PAGE = (Path(__file__).parents[1] / "docs" / "python.md").read_text("utf-8")
FUNCTIONS = re.findall(r"^\| `(slopecast[\w.]+)\((.*)\)` \|", PAGE, re.MULTILINE)


def test_every_public_name_is_listed():
    assert [name for name in slopecast.__all__ if f"`slopecast.{name}" not in PAGE] == []


@pytest.mark.parametrize(("name", "listed"), FUNCTIONS)
def test_a_public_function_documents_its_parameters_and_result(name, listed):
    function = resolve_name(name)
    parameters, text = list(inspect.signature(function).parameters), inspect.getdoc(function)
    assert re.findall(r"\w+", listed) == parameters
    assert [x for x in parameters if not re.search(rf"^\**{x}$", text, re.MULTILINE)] == []
    assert "\nReturns\n" in text
