"""What `dvc.yaml` declares, against what the notebooks use."""

import re
from pathlib import Path

import grimp
import nbformat
import pytest

from slopecast.errors import SlopecastError
from slopecast.pipeline.stage import Stage
from slopecast.pipeline.study import Study

STUDY = Study(Path(__file__).parents[2])
GRAPH = grimp.build_graph("slopecast", cache_dir=None)
NO_EFFECT_ON_RESULTS = re.compile(
    r"slopecast\.(errors|schema|parallel|pipeline\.study|.*\.settings)$"
)


def reached(modules):
    found = set()
    while modules := {each for each in modules - found if not NO_EFFECT_ON_RESULTS.match(each)}:
        found |= modules
        modules = set().union(*map(GRAPH.find_modules_directly_imported_by, modules))
    return found


def code(stage):
    return [
        cell for cell in nbformat.read(STUDY.notebook(stage), 4).cells if cell.cell_type == "code"
    ]


@pytest.mark.parametrize("stage", STUDY.stages)
def test_a_stage_depends_on_all_the_code_it_reaches(stage):
    source = "\n".join(cell.source for cell in code(stage))
    imports = re.findall(r"^from (slopecast\S*) import (\w*)", source, re.MULTILINE)
    named = {".".join(pair) if ".".join(pair) in GRAPH.modules else pair[0] for pair in imports}
    files = [
        Path("src", *module.split(".")).with_suffix(".py")
        for module in reached(named - {"slopecast"})
    ]
    declared = STUDY.stages[stage].get("do", STUDY.stages[stage])["deps"]
    assert files
    assert [file for file in files if not any(map(file.is_relative_to, declared))] == []


def test_no_paper_depends_on_the_others_code():
    assert "warning" not in str(STUDY.stages["periodic"])
    assert "swarm" not in str(STUDY.stages["classification"])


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
