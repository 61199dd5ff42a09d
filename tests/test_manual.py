"""The manual against the code."""

import inspect
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

import slopecast

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "python.md").read_text("utf-8")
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


def tables(page):
    text = (ROOT / page).read_text("utf-8")
    return dict(re.findall(r"<!-- (?!end )(.+?) -->\n(.*?)<!-- end -->", text, re.DOTALL))


def test_the_readmes_figures_are_those_of_the_results_page():
    headline, results = tables("README.md"), tables("docs/results.md")
    assert headline and headline.items() <= results.items()
    assert [name for name, table in results.items() if not re.search(r"\| .*\d", table)] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))])
def test_every_link_leads_to_a_file_and_a_heading(page):
    text = page.read_text("utf-8")
    for link in re.findall(r"\]\((?!http)([^)]+)\)", text) + re.findall(
        r"(?m)^\[\w+\]: (\S+)", text
    ):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings]
