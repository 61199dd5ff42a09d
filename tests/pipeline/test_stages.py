"""What `dvc.yaml` and the fingerprints declare, against what the notebooks use."""

import re
from pathlib import Path

import grimp
import nbformat
import pytest

from slopecast.errors import SlopecastError
from slopecast.pipeline.fingerprints import Fingerprints, code_cells
from slopecast.pipeline.imports import PACKAGE, Imports
from slopecast.pipeline.stage import Stage
from slopecast.pipeline.study import Study

STUDY = Study(Path(__file__).parents[2])


def code_of(stage):
    return Fingerprints(STUDY).of_code(stage)


@pytest.mark.parametrize("stage", sorted(STUDY.stages.keys() - {"summary"}))
def test_a_stage_declares_all_that_it_uses_and_nothing_else(stage):
    source = "\n".join(code_cells(STUDY.notebook(stage)))
    used = {f"data/interim/SITE/{x}" for x in re.findall(r'stage\.(?:load|peek)\("(\w+)"', source)}
    used |= {f"notebooks/{STUDY.notebook(stage).name}", f"data/fingerprints/code/{stage}"}
    if re.search(r"slopecast\.(reading|pipeline\.watch) ", source):
        used.add("data/fingerprints/sites/SITE")
    assert set(STUDY.dependencies(stage, "SITE")) == used


def test_the_imports_found_in_the_text_include_all_that_grimp_finds():
    graph, imports = grimp.build_graph("slopecast", cache_dir=None), Imports()
    for imported in graph.find_modules_directly_imported_by("slopecast.pipeline.settings"):
        graph.remove_import(importer="slopecast.pipeline.settings", imported=imported)
    for module in graph.modules:
        files = imports.files_used_by(f"import {module}")
        names = {".".join(x.relative_to(PACKAGE.parent).with_suffix("").parts) for x in files}
        assert graph.find_upstream_modules(module) <= {x.removesuffix(".__init__") for x in names}


def test_a_registrys_entries_and_a_networks_weights_count_as_code():
    assert "forecasting/default/network/weights.npz " in code_of("comparison")
    assert "warning/rules.py " in code_of("threshold_comparison")


@pytest.mark.parametrize(
    "stage", sorted(STUDY.stages.keys() - {"record", "outlook", "slope", "summary"})
)
def test_no_network_depends_on_the_reader_or_on_raw_files(stage):
    assert "records/io/" not in code_of(stage)
    assert not re.search("data/raw|fingerprints/sites", str(STUDY.dependencies(stage, "SITE")))


def test_no_paper_depends_on_the_others_code_or_on_the_default_methods():
    assert not re.search("warning/|default/|motion/", code_of("periodic") + code_of("rivals"))
    assert not re.search("forecasting/|default/|motion/", code_of("classification"))


@pytest.mark.parametrize("stage", STUDY.stages)
def test_a_source_notebook_has_no_output_and_defines_nothing(stage):
    for cell in nbformat.read(STUDY.notebook(stage), 4).cells:
        if cell.cell_type == "code":
            assert cell.outputs == []
            assert not re.search(r"^\s*(def|class) ", cell.source, re.MULTILINE)


def test_an_undeclared_setting_is_refused_rather_than_defaulted(monkeypatch):
    monkeypatch.chdir(STUDY.root)
    stage = Stage("trend")
    assert stage.settings("trend").alpha is None
    with pytest.raises(SlopecastError, match="does not declare `periodic` for stage trend"):
        stage.settings("periodic")
