"""The manual against the code."""

import ast
import inspect
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest
from ruamel.yaml import YAML

import slopecast
from slopecast.forecasting.paper.sensitivity import TO_THE_LETTER as LETTER
from slopecast.forecasting.paper.sensitivity import departures
from slopecast.pipeline.fingerprints import code_cells
from slopecast.pipeline.overrides import nested
from slopecast.warning.paper.settings import TO_THE_LETTER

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


@pytest.mark.parametrize("notebook", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda x: x.stem)
def test_a_notebook_computes_through_names_that_the_manual_lists(notebook):
    page = (ROOT / "docs" / "notebooks.md").read_text("utf-8")
    rows = dict(re.findall(r"(?m)^\| `([\w.]+)` \| (.*)", page))
    for node in ast.walk(ast.parse("\n".join(code_cells(notebook)))):
        if isinstance(node, ast.ImportFrom) and re.match(r"slopecast(?!\.reporting)", node.module):
            listed = rows.get(node.module.removeprefix("slopecast."), "")
            assert [x.name for x in node.names if f"`{x.name}`" not in listed] == [], node.module


def test_the_command_for_the_papers_letter_undoes_every_departure():
    page = (ROOT / "docs" / "experiments.md").read_text("utf-8")
    command = page.partition("## Both papers to the letter")[2].split("```")[1]
    given = {key: YAML().load(value) for key, value in re.findall(r"-S (\S+)=(\S+)", command)}
    assert nested(given) == departures()[LETTER] | TO_THE_LETTER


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
