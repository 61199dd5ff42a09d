"""The whole pipeline, as users run it, in a temporary study with small settings."""

import csv
import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML

import slopecast
from slopecast.pipeline.study import Study
from slopecast.study.init import init

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("repro")]

REPOSITORY = Path(__file__).parents[2]
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"},
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    "JUPYTER_PATH": str(Path(sys.prefix, "share", "jupyter")),
    "TQDM_DISABLE": "1",
    "LOKY_MAX_CPU_COUNT": "1",  # each further process would import and compile TensorFlow again
    **{f"GIT_{role}_NAME": "test" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "test@localhost" for role in ("AUTHOR", "COMMITTER")},
}
SPLITS = {"validation_from": "2010-07-01", "test_from": "2011-07-01"}
SITES = {
    "monthly": {"simulate": "baijiabao", "end": "2012-12-31", **SPLITS},
    "hourly": {
        "simulate": "shangmao",
        "start": "2022-05-01",
        "train_until": "2022-07-12",
        "window": 48,
    },
    "short": {
        "simulate": "baijiabao",
        "end": "2007-02-28",
        "train_until": "2007-01-01",
        "window": 19,
        **SPLITS,
    },
}


def run(folder, *words):
    done = subprocess.run(words, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def stages_run(output):
    return set(re.findall(r"Running stage '(.+)'", output)) - {"fingerprints"}


def metrics(study, site, stage):
    return json.loads((study / "reports" / site / "metrics" / f"{stage}.json").read_text())


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A committed study, whose first run was killed part of the way through and then resumed."""
    folder = init(tmp_path_factory.mktemp("study"), code=True)
    shutil.copytree(REPOSITORY / "src", folder / "src")
    params = YAML().load(folder / "params.yaml")
    params.update(
        sites=SITES,
        forecasting_sites=["monthly", "short"],
        warning_sites=["hourly", "short"],
        stations={"neighbour": SITES["hourly"] | {"seed": 5, "end": "2022-07-20"}},
        slopes={"hill": {"sites": ["hourly", "neighbour"]}},
    )
    params["rivals"].update(widths=[4], epochs=5)
    params["training"].update(seeds=2)
    params["forecast_sensitivity"].update(variants=[])
    params["clustering"].update(states=4)  # so both protocols and the sensitivity share a network
    params["warning_sensitivity"].update(noise_mm=[])
    params["classification"].update(epochs=3, seeds=2)
    for network in ("resnet", "mlp", "lenet"):
        params["classification"][network]["depth"] = 1
    YAML().dump(params, folder / "params.yaml")
    options = {"cwd": folder, "env": ENVIRONMENT, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["dvc", "repro"], start_new_session=True, **options) as first:
        next(line for line in first.stdout if "stage record hourly" in line)
        os.killpg(first.pid, signal.SIGKILL)
    resumed = stages_run(run(folder, "dvc", "repro"))
    assert "record@hourly" in resumed
    assert "record@monthly" not in resumed
    run(folder, "git", "add", "--all")
    run(folder, "git", "commit", "--message", "Run")
    return folder


@pytest.fixture
def study(finished):
    yield finished
    run(finished, "git", "checkout", ".")
    run(finished, "dvc", "checkout", "--force")


def test_no_stray_file_appears_and_nothing_is_left_to_do(finished):
    tracked = {name.split("/")[0] for name in run(finished, "git", "ls-files").split()}
    visible = {name for name in tracked if not name.startswith(".")}
    assert visible == {"data", "dvc.lock", "dvc.yaml", "notebooks", "params.yaml", "reports", "src"}
    assert stages_run(run(finished, "dvc", "repro")) == set()
    assert run(finished, "git", "status", "--porcelain") == ""


def test_a_forced_run_changes_no_byte(study):
    chosen = [
        "record@hourly",
        "periodic@monthly",
        "classification@hourly",
        "outlook@hourly",
        "summary",
    ]
    assert stages_run(run(study, "dvc", "repro", "--force", "--single-item", *chosen)) == set(
        chosen
    )
    assert run(study, "git", "status", "--porcelain") == ""


def test_every_notebook_passes_nbval_by_hand_and_writes_nothing(study):
    for source in (study / "notebooks").glob("*.ipynb"):
        stage = source.stem[3:]
        executed = nbformat.read(study / "reports" / Study(study).sites(stage)[0] / source.name, 4)
        assert not any(cell.source.startswith("## Gap\n") for cell in executed.cells)
        cells = [
            cell
            for cell in executed.cells
            if "injected-parameters" not in cell.metadata.get("tags", [])
        ]
        assert [cell.source for cell in cells] == [
            cell.source for cell in nbformat.read(source, 4).cells
        ]
        executed.cells = cells
        nbformat.write(executed, source)
    shutil.rmtree(study / "reports")
    assert " passed" in run(study, "pytest", "--nbval", "-p", "no:cacheprovider", "notebooks")
    assert not (study / "reports").exists()


def test_the_sensitivity_reports_start_from_what_the_others_found(finished):
    tables = finished / "reports/monthly/tables"
    as_set = pd.read_csv(tables / "forecast_sensitivity/errors.csv").iloc[0]
    found = as_set[["paper_test_rmse_mm", "forward_test_rmse_mm"]].tolist()
    periodic = metrics(finished, "monthly", "periodic")
    assert found == pytest.approx([periodic["paper_rmse_mm"], periodic["forward_rmse_mm"]], 1e-4)
    for stage, table in (("forecast", "monthly/{}/departures"), ("warning", "hourly/{}/agreement")):
        path = table.format(f"tables/{stage}_sensitivity") + ".csv"
        assert "to the letter" in (finished / "reports" / path).read_text()


def test_a_short_record_leaves_stated_gaps_and_costs_the_others_nothing(finished):
    for stage in ("decomposition", "comparison", "triggers", "clustering", "classification"):
        reason = metrics(finished, "short", stage)["gap"]
        (report,) = (finished / "reports" / "short").glob(f"??_{stage}.ipynb")
        assert reason in nbformat.read(report, 4).cells[-1].source
        assert "Traceback" not in report.read_text()
    assert (
        metrics(finished, "short", "decomposition")["gap"]
        in (finished / "reports/README.md").read_text()
    )
    assert metrics(finished, "monthly", "comparison")["forward_rmse_mm"]["default"] > 0


def test_a_slope_has_one_report_that_states_its_time(finished):
    slope = json.loads((finished / "reports/hill/slope.json").read_text())
    alone = json.loads((finished / "reports/hourly/outlook.json").read_text())
    ((station,), (retired,)) = slope["stations"], slope["retired"]
    assert (station["level"], station["as_of"]) == (alone["level"], alone["time"])
    assert retired["site"] == "neighbour"
    assert not (finished / "reports/neighbour").exists()
    assert not re.search(r"\bnow\b", (finished / "reports/README.md").read_text())


def test_the_stages_agree_with_backtest(finished):
    stored = pd.read_pickle(finished / "data/interim/monthly/periodic/result.pkl")
    record = slopecast.read_record(**SITES["monthly"])
    expected = slopecast.backtest(record, "2011-06-01", horizon=3, model="des-pso-elm")
    pd.testing.assert_frame_equal(
        stored.forward["unknown"]["des-pso-elm"][0].drop(columns="origin_mm"), expected
    )


def test_the_forecast_files_give_the_reports_table(finished):
    table = pd.read_csv(finished / "reports/monthly/tables/comparison/chance.csv", index_col=0)
    chosen = "protocol == 'forward' and drivers == 'unknown' and span == 'test' and lead == 1"
    folder = finished / "reports/monthly/forecasts"
    runs = {
        x: pd.read_csv(folder / f"{x.replace(' ', '-')}.csv").query(chosen) for x in table.index
    }
    found = slopecast.compare(runs)
    assert len(runs) == len(list(folder.iterdir())) == 9
    pd.testing.assert_frame_equal(
        found[["rmse_mm", "p_value"]], table[["rmse_mm", "p_value"]], atol=0.01
    )


def test_the_metrics_are_the_papers_scores_with_those_of_validation(finished):
    summary = metrics(finished, "summary", "summary")
    assert summary["monthly"] == metrics(finished, "monthly", "periodic")
    assert summary["monthly"]["validation_rmse_mm"] > 0 < summary["hourly"]["validation_accuracy"]
    every = "".join(path.read_text() for path in finished.glob("reports/*/metrics/*.json"))
    assert "least_" not in every and "best_" not in every


def test_a_stage_gets_the_settings_that_dvc_declares(finished):
    program = "import dvc.api, json; print(json.dumps(dvc.api.params_show(stages='trend@monthly')))"
    ours = Study(finished).declared("trend", "monthly")
    assert json.loads(run(finished, sys.executable, "-c", program)) == ours


def test_an_experiment_reruns_only_what_uses_its_setting(study):
    output = run(study, "dvc", "exp", "run", "-S", "periodic.neurons=5")
    assert stages_run(output) == {
        "periodic@monthly",
        "periodic@short",
        "comparison@monthly",
        "comparison@short",
        "summary",
    }
    changed = json.loads(run(study, "dvc", "metrics", "diff", "--json"))
    assert changed["reports/monthly/metrics/periodic.json"]["forward_rmse_mm"]["diff"] != 0
    plots = json.loads(run(study, "dvc", "plots", "diff", "--json"))["data"]
    (plot,) = plots["reports/monthly/plots/comparison.csv"]
    points = pd.DataFrame(plot["content"]["data"]["values"]).astype({"rmse_mm": float})
    change = points.groupby("model")["rmse_mm"].agg(np.ptp)
    assert len(change) == 9 and change["des-pso-elm"] > 0 == change["des-lssvm"]


def test_a_new_word_for_the_reader_or_law_of_failure_retrains_nothing(study):
    with (study / "src/slopecast/motion/voight.py").open("a") as file:
        file.write("# another version\n")
    code = study / "src/slopecast/records/io/vocabulary.py"
    code.write_text(code.read_text().replace("verschiebung", "verschiebung|spostamento"))
    output = run(study, "dvc", "repro", "rivals@monthly", "classification@hourly")
    assert stages_run(output) == {"record@monthly", "record@hourly"}


def test_a_result_of_other_code_is_never_loaded(study):
    code = study / "src/slopecast/forecasting/paper/decomposition.py"
    code.write_text(code.read_text() + "# another version\n")
    words = ["slopecast", "stage", "trend", "monthly"]
    done = subprocess.run(words, cwd=study, env=ENVIRONMENT, capture_output=True, text=True)
    assert "decomposition@monthly was run with other code; run `dvc repro`" in done.stderr
    assert stages_run(run(study, "dvc", "repro", "trend@monthly")) == {
        "decomposition@monthly",
        "trend@monthly",
    }


def test_a_queued_experiment_runs_its_own_code(study):
    code = study / "src/slopecast/forecasting/paper/triggers.py"
    code.write_text(code.read_text().replace("return Trigger(best,", "return Trigger(-7.0,"))
    run(
        study,
        "dvc",
        "exp",
        "run",
        "--queue",
        "-S",
        "triggers.seed=1",
        "--single-item",
        "triggers@monthly",
    )
    run(study, "git", "checkout", ".")
    run(study, "dvc", "exp", "run", "--run-all")
    rows = csv.DictReader(io.StringIO(run(study, "dvc", "exp", "show", "--csv")))
    (queued,) = (row for row in rows if row["triggers.seed"] == "1")
    assert float(next(value for name, value in queued.items() if name.endswith("level_m"))) == -7


def test_a_faulty_setting_stops_the_first_stage_with_one_line(study):
    params = study / "params.yaml"
    params.write_text(params.read_text().replace("dropout: 0.5", "dropout: 5"))
    done = subprocess.run(
        ["slopecast", "stage", "record", "monthly"],
        cwd=study,
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert re.fullmatch(r"slopecast: params.yaml: classification.dropout: .*\n", done.stderr)
