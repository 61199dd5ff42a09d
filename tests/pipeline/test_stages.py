"""What `dvc.yaml` declares, against what the notebooks use."""

import ast
import re
from pathlib import Path

import grimp
import nbformat
import pytest

from slopecast.errors import SlopecastError
from slopecast.forecasting.models import MODELS
from slopecast.pipeline.fingerprints import CORE, declared_code
from slopecast.pipeline.stage import Stage
from slopecast.pipeline.study import Study
from slopecast.warning.methods import METHODS

STUDY = Study(Path(__file__).parents[2])
GRAPH = grimp.build_graph("slopecast", cache_dir=None)
REGISTRIES = {"slopecast.forecasting.models": MODELS, "slopecast.warning.methods": METHODS}


def file_of(module):
    return Path(module.removeprefix("slopecast.").replace(".", "/") + ".py")


def within(file, parts):
    return any(file.is_relative_to(part) for part in parts)


def imported_by(module):
    lazy = {entry.home.partition(":")[0] for entry in REGISTRIES.get(module, {}).values()}
    return GRAPH.find_modules_directly_imported_by(module) | lazy


def reached(modules):
    """The files that these modules run, short of the core."""
    found = set()
    while modules := {each for each in modules - found if not within(file_of(each), CORE)}:
        found |= modules
        modules = set().union(*map(imported_by, modules))
    return set(map(file_of, found))


def code(stage):
    return [
        cell for cell in nbformat.read(STUDY.notebook(stage), 4).cells if cell.cell_type == "code"
    ]


def undeclared(stage, dependencies):
    """What the stage's notebook uses, and `dependencies` leave out."""
    source = "\n".join(cell.source for cell in code(stage))
    modules = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("slopecast"):
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                modules.add(name if name in GRAPH.modules else node.module)
    used = [Path("src/slopecast") / file for file in reached(modules)]
    used += [STUDY.notebook(stage).relative_to(STUDY.root), Path("data/fingerprints/core")]
    loaded = re.findall(r'stage\.(?:load|peek)\("(\w+)"', source)
    used += [Path("data/interim/SITE", name) for name in loaded]
    if modules & {"slopecast.reading", "slopecast.pipeline.watch"}:
        used.append(Path("data/fingerprints/sites/SITE"))
    if modules & {"slopecast.pipeline.own_models", "slopecast.pipeline.own_methods"}:
        used.append(Path("data/fingerprints/models", stage))
    if "slopecast.pipeline.overview" in modules:
        used.append(Path("data/interim"))
    return [file for file in used if not within(file, dependencies)]


@pytest.mark.parametrize("stage", STUDY.stages)
def test_a_stage_declares_all_that_it_uses_and_nothing_else(stage):
    declared = STUDY.dependencies(stage)
    assert undeclared(stage, declared) == []
    spare = [one for one in declared if not undeclared(stage, set(declared) - {one})]
    assert spare == []


def test_the_core_is_whole():
    core = {module for module in GRAPH.modules if within(file_of(module), CORE)}
    outside = set().union(*map(imported_by, core)) - core
    # Each paper's settings lie in its own folder, on which the stages that read them depend.
    assert outside == {"slopecast.forecasting.paper.settings", "slopecast.warning.paper.settings"}


def test_no_network_depends_on_the_reader_or_on_raw_files():
    for stage in STUDY.stages.keys() - {"record", "outlook", "slope", "summary"}:
        covered = [*CORE, *declared_code(STUDY, stage)]
        assert not within(Path("records/io/vocabulary.py"), covered)
        assert not re.search("data/raw|fingerprints/sites", str(STUDY.dependencies(stage)))


def test_no_paper_depends_on_the_others_code():
    assert "warning" not in str(STUDY.stages["periodic"])
    assert "forecasting" not in str(STUDY.stages["classification"])


@pytest.mark.parametrize("stage", STUDY.stages)
def test_a_source_notebook_has_no_output_and_defines_nothing(stage):
    for cell in code(stage):
        assert cell.outputs == []
        assert not re.search(r"^\s*(def|class) ", cell.source, re.MULTILINE)


def test_an_undeclared_setting_is_refused_rather_than_defaulted(monkeypatch):
    monkeypatch.chdir(STUDY.root)
    stage = Stage("trend")
    assert stage.settings("trend").alpha is None
    with pytest.raises(SlopecastError, match="does not declare `periodic` for stage trend"):
        stage.settings("periodic")
