"""From a wheel in a clean environment to reports, by the three commands of the walk-through."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from slopecast.datasets.stand_ins import gnss_slope

ROOT = Path(__file__).parents[2]
LABEL = """=八字门 "a" 'b' $(touch x) ${sites} <b>"""
SWARM = {"particles": 4, "iterations": 2}
REDUCED = {
    "training": {"refit_every": 1000, "history": 60},
    "decomposition": {"window": 48},
    "periodic": {"swarm": SWARM},
    "rivals": {"swarm": SWARM, "widths": [4], "epochs": 2},
    "triggers": {"resamples": 19},
    "classification": {"epochs": 2},
}


@pytest.fixture
def run(tmp_path):
    """Run commands with only the wheel and its locked dependencies installed."""
    if not (uv := shutil.which("uv")):
        pytest.skip("uv is not on the path")
    home = tmp_path / "environment"
    environment = {key: x for key, x in os.environ.items() if not key.startswith("PYTHON")}
    environment |= {"VIRTUAL_ENV": str(home), "UV_PROJECT_ENVIRONMENT": str(home)}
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
    for section, settings in REDUCED.items():
        params[section].update(settings)
    YAML().dump(params, study / "params.yaml")
    assert "missing from font" not in run("dvc", "repro", cwd=study)

    reports = study / "reports"
    assert {path.name for path in reports.iterdir()} == {"README.md", "export", "summary"}
    assert len(list(reports.rglob("*.ipynb"))) == len(list((study / "notebooks").iterdir()))
    metrics = {x.stem: json.loads(x.read_bytes()) for x in reports.glob("export/metrics/*.json")}
    assert metrics["record"]["readings"] == daily["displacement_mm"].count()
    assert [stage for stage, scores in metrics.items() if "gap" in scores] == []
    for page in (reports / "README.md", reports / "export" / "outlook.html"):
        text = page.read_text("utf-8")
        assert "八字门" in text and "&lt;b&gt;" in text and "} <b>" not in text
    assert not list(tmp_path.glob("my-slope/**/x"))
    assert run("dvc", "repro", cwd=study).count("Running stage") == 1  # the fingerprints

    (installed,) = tmp_path.glob("environment/**/site-packages/slopecast/reporting/triggers.py")
    changed = installed.read_bytes() + b"# a later version\n"
    installed.unlink()  # it is linked to uv's cache
    installed.write_bytes(changed)
    (study / "data/raw/another-site.csv").write_text("time,displacement_mm\n")
    rerun = re.findall(r"Running stage '(.+)'", run("dvc", "repro", cwd=study))
    assert rerun == ["fingerprints", "triggers@export", "summary"]
