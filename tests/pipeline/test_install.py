"""From a wheel in a clean environment to reports, by the three commands of the walk-through."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from ruamel.yaml import YAML

from slopecast.datasets.stand_ins import gnss_slope

ROOT = Path(__file__).parents[2]
LABEL = """=八字门 "a" 'b' $(touch x) ${sites} <b>"""
SWARM = {"particles": 4, "iterations": 2}
SHALLOW = {"depth": 1, "learning_rate": 0.01}
REDUCED = {
    "training": {"refit_every": 1000, "history": 60, "seeds": 1},
    "decomposition": {"window": 48},
    "periodic": {"swarm": SWARM},
    "rivals": {"swarm": SWARM, "widths": [4], "epochs": 2},
    "triggers": {"resamples": 19},
    "forecast_sensitivity": {"variants": []},
    "clustering": {"states": 4},
    "classification": {
        "epochs": 2,
        "seeds": 1,
        "classifiers": ["sklearn.tree:DecisionTreeClassifier"],
        "resnet": SHALLOW,
        "mlp": SHALLOW,
        "lenet": SHALLOW,
    },
}
OWN = {
    "comparison": {"models": ["models.steady:honest", "models.peek:leaking"]},
    "threshold_comparison": {"methods": ["models.rules:limit"]},
    "outlook": {"model": "models.steady:honest", "method": "models.rules:limit"},
    "models": {"steady": {"honest": {"mm_per_step": 0}}},
    "export": {"latex": True},
}
MODELS = {
    "steady": """
def honest(task, mm_per_step=50):
    return task.record.displacement.to_numpy()[task.origins, None] + mm_per_step * task.leads
""",
    "peek": """
def leaking(task):
    smooth = task.record.displacement.rolling(5, 1, center=True).mean().to_numpy()
    return smooth[task.origins, None] + 0 * task.leads
""",
    "parts": """
import pandas as pd

def smoothed(values, span=9):
    return pd.Series(values).rolling(span, 1, center=True).mean()
""",
    "rules": """
def limit(record, train_until):
    velocity = record.displacement.diff(5) / 5
    return velocity.to_frame("velocity_mm_per_day").assign(level=(velocity > 4).astype(int))
""",
}


@pytest.fixture
def run(tmp_path):
    """Run commands with only the wheel and its locked dependencies installed."""
    if not (uv := shutil.which("uv")):
        pytest.skip("uv is not on the path")
    home = tmp_path / "environment"
    environment = {key: x for key, x in os.environ.items() if not key.startswith("PYTHON")}
    environment |= {"VIRTUAL_ENV": str(home), "UV_PROJECT_ENVIRONMENT": str(home)}
    environment["LOKY_MAX_CPU_COUNT"] = "1"  # each further process would import TensorFlow again
    environment["PATH"] = f"{home / 'bin'}{os.pathsep}{environment['PATH']}"

    def run(*words, cwd=tmp_path):
        done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    run(uv, "build", "--wheel", "--out-dir", tmp_path, cwd=ROOT)
    only_dependencies = ("--frozen", "--no-dev", "--no-install-project", "--no-compile-bytecode")
    run(uv, "sync", *only_dependencies, cwd=ROOT)
    run(uv, "pip", "install", *tmp_path.glob("*.whl"))
    assert str(home) in run("python", "-c", "import slopecast; print(slopecast.__file__)")
    return run


@pytest.mark.slow
def test_three_commands(run, tmp_path):
    hourly = gnss_slope(end="2021-01-31").readings
    daily = hourly.resample("D").agg({"displacement_mm": "last", "rain_mm": "sum"})
    daily["displacement_mm"].rename("累计位移 $ (mm)").to_excel(tmp_path / "export.xlsx")
    daily["rain_mm"].to_csv(tmp_path / "rain.csv")
    study = tmp_path / "my-slope"

    run("slopecast", "init", "my-slope")
    run("slopecast", "add", "../export.xlsx", "--rain", "../rain.csv", "--label", LABEL, cwd=study)
    params = YAML().load(study / "params.yaml")
    for section, settings in (REDUCED | OWN).items():
        params[section].update(settings)
    YAML().dump(params, study / "params.yaml")
    (study / "models").mkdir()
    for name, code in MODELS.items():
        (study / "models" / f"{name}.py").write_text(code)
    said = run("dvc", "repro", cwd=study)
    assert "missing from font" not in said

    reports = study / "reports"
    assert {path.name for path in reports.iterdir()} == {"README.md", "export", "summary"}
    not_run = {x.name for x in study.glob("notebooks/*")} - {
        x.name for x in reports.rglob("*.ipynb")
    }
    assert not_run == {"15_slope.ipynb"}  # one station is no slope
    metrics = {x.stem: json.loads(x.read_bytes()) for x in reports.glob("export/metrics/*.json")}
    assert metrics["record"]["readings"] == daily["displacement_mm"].count()
    assert [stage for stage, scores in metrics.items() if "gap" in scores] == []
    for page in (reports / "README.md", reports / "export" / "outlook.html"):
        text = page.read_text("utf-8")
        assert "八字门" in text and "&lt;b&gt;" in text and "} <b>" not in text
    assert not list(tmp_path.glob("my-slope/**/x"))

    rmse = metrics["comparison"]["forward_rmse_mm"]
    assert rmse["models.steady:honest"] == rmse["persistence"]  # so its setting reached it
    assert rmse["models.peek:leaking"] is None
    summary = (reports / "README.md").read_text("utf-8")
    assert "models.peek:leaking looks ahead" in said
    assert "`models.peek:leaking` looks ahead" in summary
    assert "| models.steady:honest |" in summary and "| models.rules:limit |" in summary
    assert "models.steady:honest" in (reports / "export/tables/comparison/chance.tex").read_text()
    assert "models.rules:limit" in (reports / "export/outlook.json").read_text("utf-8")
    assert metrics["classification"]["paper_accuracy"]["kmeans-DecisionTreeClassifier"] > 0.5
    assert (
        "kmeans-DecisionTreeClassifier"
        in (reports / "export/tables/threshold_comparison/events.csv").read_text()
    )
    forecast = pd.read_csv(reports / "export/tables/outlook/forecast.csv")
    assert (forecast["movement_mm"] == 0).all()

    run("slopecast", "pages", cwd=study)
    for page in study.glob("reports-html/**/*.html"):
        text = page.read_text("utf-8")
        assert "stage.say" not in text and "} <b>" not in text
        assert all((page.parent / x).exists() for x in re.findall(r'href="([^"]+)"', text))
    assert "data:image/png" in (study / "reports-html/export/06_comparison.html").read_text("utf-8")
    assert "reports-html" not in run("git", "status", "--porcelain", cwd=study)
    assert run("dvc", "repro", cwd=study).count("Running stage") == 1  # the fingerprints

    (installed,) = tmp_path.glob("environment/**/site-packages/slopecast/reporting/triggers.py")
    changed = installed.read_bytes() + b"# a later version\n"
    installed.unlink()  # it is linked to uv's cache
    installed.write_bytes(changed)
    (study / "data/raw/another-site.csv").write_text("time,displacement_mm\n")
    (study / "models/peek.py").write_text(MODELS["peek"].replace("center=True", "center=False"))
    rerun = re.findall(r"Running stage '(.+)'", run("dvc", "repro", cwd=study))
    assert rerun == ["fingerprints", "comparison@export", "triggers@export", "summary"]
    assert "looks ahead" not in (reports / "README.md").read_text("utf-8")

    run("git", "add", "--all", cwd=study)
    run("git", "commit", "--message", "Run", cwd=study)
    params["sites"]["export"]["label"] = "plain"  # `dvc exp run -S` would expand its ${sites}
    YAML().dump(params, study / "params.yaml")
    parts = "decomposition.method=models.parts:smoothed", "periodic.learner=sklearn.svm:SVR"
    run("dvc", "exp", "run", "-S", parts[0], "-S", parts[1], "comparison", cwd=study)
    tables = reports / "export/tables"
    assert "models.parts:smoothed,des,six,SVR" in (tables / "periodic/parts.csv").read_text()
    scores = pd.read_csv(tables / "comparison/protocols.csv", index_col=0).loc["des-SVR"]
    assert 0 < scores["RMSE (mm): paper"] < scores["RMSE (mm): forward, drivers observed"]
    plots = json.loads(run("dvc", "plots", "diff", "--json", cwd=study))["data"]
    for name in ("comparison", "comparison_paper"):
        (plot,) = plots[f"reports/export/plots/{name}.csv"]
        drawn = {(x["model"], x["rev"]): x["rmse_mm"] for x in plot["content"]["data"]["values"]}
        assert {("des-SVR", "workspace"), ("des-pso-elm", "HEAD")} <= drawn.keys()
        assert drawn["des-lssvm", "workspace"] != drawn["des-lssvm", "HEAD"]
