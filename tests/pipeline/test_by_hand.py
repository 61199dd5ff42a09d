"""Notebooks as a researcher runs them: from any folder, with other settings, writing nothing."""

import subprocess
import sys
import time
from contextlib import chdir

import nbformat
import pandas as pd
import psutil
import pytest
from nbclient import NotebookClient
from ruamel.yaml import YAML

import slopecast
from slopecast.datasets.stand_ins import reservoir_slope
from slopecast.pipeline import resident
from slopecast.pipeline.stage import Stage
from slopecast.study.init import init

pytestmark = pytest.mark.xdist_group("by-hand")

RECORD = reservoir_slope().until("2011-12")
SITE = {"file": "data/raw/hill.csv", "validation_from": "2010-01-01", "test_from": "2011-01-01"}


def command(*words):
    return [sys.executable, "-m", "slopecast", "stage", *words]


def files(folder):
    paths = (x for x in folder.rglob("*") if x.is_file() and ".dvc" not in x.parts)
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in paths}


def with_cell(study, stage, code):
    (path,) = study.glob(f"notebooks/*_{stage}.ipynb")
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell(code))
    nbformat.write(notebook, path)


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    """A study that has run as far as `periodic`, in a folder whose name papermill would format."""
    study = init(tmp_path_factory.mktemp("by-hand") / "job {A12}")
    RECORD.readings.to_csv(study / SITE["file"])
    params = YAML().load(study / "params.yaml")
    params.update(sites={"hill": SITE}, forecasting_sites=["hill"], warning_sites=[])
    params["training"]["seeds"] = 1
    YAML().dump(params, study / "params.yaml")
    for stage in ("record", "decomposition", "periodic"):
        subprocess.run(command(stage, "hill"), cwd=study, check=True)
    return study


@pytest.fixture
def study(ran):
    before = files(ran)
    with chdir(ran / "notebooks"):
        yield ran
    for path, (_, content) in before.items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)


def test_a_report_with_a_changed_setting_shows_the_change_and_writes_nothing(study):
    report = nbformat.read(study / "reports/hill/04_periodic.ipynb", 4)
    (injected,) = (x for x in report.cells if "injected-parameters" in x.metadata.get("tags", ()))
    injected.source = injected.source.replace('"neurons": 12', '"neurons": 30')
    report.cells.append(
        nbformat.v4.new_code_cell("print(stage.result.paper[hybrid.name][0].progress[-1])")
    )
    before = files(study)
    NotebookClient(report, resources={"metadata": {"path": study / "reports/hill"}}).execute()
    assert files(study) == before
    said = "".join(out.get("text", "") for cell in report.cells for out in cell.get("outputs", ()))
    assert "periodic.neurons to 30 where params.yaml has 12" in said and "Computing" not in said
    assert (
        float(said.split()[-1])
        != Stage("comparison").load("periodic").paper["des-pso-elm"][0].progress[-1]
    )


@pytest.mark.parametrize("params", [{"periodic": {"neurons": 30}}, {"periodic.neurons": 30}])
def test_partial_overrides_leave_the_other_settings(study, params):
    periodic = Stage("periodic", None, params).settings("periodic")
    assert (periodic.neurons, periodic.swarm.particles) == (30, 30)
    with pytest.raises(slopecast.SlopecastError, match=r"^params: periodic.nerons: unknown"):
        Stage("periodic", None, {"periodic": {"nerons": 30}})


def edit_settings(study):
    text = (study / "params.yaml").read_text()
    (study / "params.yaml").write_text(text.replace("method: vmd", "method: none"))


def edit_readings(study):
    (2 * RECORD.readings).to_csv(study / SITE["file"])


def lose_a_result(study):
    (study / "data/interim/hill/decomposition.stamp").unlink()


@pytest.mark.parametrize(
    ("change", "params", "factor", "computed"),
    [
        (lambda _: None, None, 1, []),
        (lose_a_result, None, 1, ["decomposition"]),
        (edit_settings, None, 0, ["decomposition"]),
        (lambda _: None, {"decomposition": {"method": lambda x: 0 * x}}, 0, ["decomposition"]),
        (edit_readings, None, 2, ["decomposition", "record"]),
    ],
)
def test_what_is_missing_or_stale_is_computed(study, capsys, change, params, factor, computed):
    stored = Stage("trend").load("decomposition")["forward"]["trend_mm"]
    change(study)
    before = files(study)
    trend = Stage("trend", "hill", params).load("decomposition")["forward"]["trend_mm"]
    pd.testing.assert_series_equal(trend, factor * stored, atol=1e-3)
    said = capsys.readouterr().err.splitlines()
    assert [x.split()[1].removesuffix("@hill,") for x in said if "Computing" in x] == computed
    assert files(study) == before


def test_a_notebook_sees_nothing_of_the_last_one_in_the_shared_kernel(study):
    changes = "import matplotlib as m, slopecast.series.noise as n, os\nm.rc('lines', marker='x')\n"
    with_cell(
        study, "trend", changes + "n.MAD_TO_SIGMA = left = 0; print(os.getpid()); os.chdir('/')"
    )
    with_cell(study, "decomposition", "import os; print(os.getpid(), 'left' in dir())")
    before = (study / "reports/hill/figures/decomposition/parts.png").read_bytes()
    for stage in ("decomposition", "trend", "decomposition"):
        subprocess.run(command(stage, "hill"), cwd=study, check=True)
    reports = (study / "reports/hill" / f"{x}.ipynb" for x in ("03_trend", "02_decomposition"))
    kernel, seen = (nbformat.read(x, 4).cells[-1].outputs[0].text.split() for x in reports)
    assert seen == [*kernel, "False"]
    assert (study / "reports/hill/figures/decomposition/parts.png").read_bytes() == before
    assert psutil.wait_procs([psutil.Process(int(kernel[0]))], 3 * resident.IDLE_SECONDS)[0]


def test_a_stage_that_is_killed_takes_its_kernel_with_it(study):
    with_cell(
        study, "record", "import os, time; open('pid', 'w').write(str(os.getpid())); time.sleep(60)"
    )
    with subprocess.Popen(command("record", "hill"), cwd=study) as stage:
        while stage.poll() is None and not (
            (study / "pid").exists() and (study / "pid").read_text()
        ):
            time.sleep(0.1)
        kernel = psutil.Process(int((study / "pid").read_text()))
        stage.kill()
    assert psutil.wait_procs([kernel], 3)[0]


def test_a_stage_hands_on_the_readings_unrounded(study):
    stage = Stage("comparison")
    pd.testing.assert_frame_equal(
        stage.load("periodic").record.readings, stage.load("record").readings, check_exact=True
    )
    stage.finish({"record": slopecast.Record(RECORD.readings / 7), "score": 1 / 7}, {})
    assert stage.result["score"] == 0.142857
    assert stage.result["record"].readings.equals(RECORD.readings / 7)
