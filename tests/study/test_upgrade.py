"""A study that an earlier format's own code made, across `slopecast upgrade`."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML

from slopecast.commands.cli import main
from slopecast.pipeline import template
from slopecast.pipeline.study import Study
from slopecast.study.init import init
from slopecast.study.upgrade import study as steps
from slopecast.study.upgrade.notebooks import merge_notebook
from slopecast.study.upgrade.yaml_files import with_new_settings

pytestmark = pytest.mark.xdist_group("upgrade")

ROOT = Path(__file__).parents[2]
COMMITS = {1: "414f24c", 2: "bad5d10"}
OWN_CELL = "print('The north crack opened by', round(record.displacement.iloc[-1]), 'mm')"
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
}


def run(folder, *words, **variables):
    environment = ENVIRONMENT | variables
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def files(folder):
    paths = (x for x in folder.rglob("*") if x.is_file() and ".git" not in x.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def made(tmp_path_factory, request):
    """Two sites, a changed setting, a comment and an edited notebook; by default of format 1."""
    number = getattr(request, "param", 1)
    folder = tmp_path_factory.mktemp(f"format-{number}")
    archive = ["git", "archive", "--output", folder / "code.tar", COMMITS[number]]
    if subprocess.run(archive, cwd=ROOT, capture_output=True).returncode:
        pytest.skip("this checkout lacks the history that holds that format's code")
    shutil.unpack_archive(folder / "code.tar", folder / "code")
    old = {"PYTHONPATH": str(folder / "code" / "src")}
    run(folder, sys.executable, "-m", "slopecast", "init", "study", **old)
    study, rng = folder / "study", np.random.default_rng(0)
    for name, speed in (("upper", 2.0), ("lower", 0.1)):
        moved = speed * np.arange(80) + rng.normal(0, 0.5, 80)
        columns = {"displacement_mm": moved.round(2), "rain_mm": rng.exponential(4, 80).round(1)}
        table = pd.DataFrame(columns, pd.date_range("2022", periods=80, name="time"))
        table.to_csv(folder / f"{name}.csv")
        run(study, sys.executable, "-m", "slopecast", "add", f"../{name}.csv", **old)
    params = study / "params.yaml"
    text = params.read_text().replace("resamples: 499", "resamples: 99  # enough for a first look")
    params.write_text(f"# Checked against the site log.\n{text}")
    notebook = nbformat.read(study / "notebooks/01_record.ipynb", 4)
    notebook.cells.insert(5, nbformat.v4.new_code_cell(OWN_CELL))
    notebook.cells[0].source += "\n\nSurveyed for the county."
    nbformat.write(notebook, study / "notebooks/01_record.ipynb")
    return study


@pytest.fixture
def study(made, tmp_path):
    with chdir(shutil.copytree(made, tmp_path / "study")):
        yield tmp_path / "study"


@pytest.mark.slow
@pytest.mark.parametrize("made", COMMITS, indirect=True)
def test_a_study_of_an_earlier_format_is_upgraded_and_runs(study, made):
    said = run(study, "slopecast", "upgrade")
    assert "01_record.ipynb: updated, with your changes carried over" in said
    before, after = files(made), files(study)
    assert after["before-upgrade/01_record.ipynb"] == before["notebooks/01_record.ipynb"]
    assert all(after[name] == before[name] for name in before if name.startswith("data/"))
    assert set(before["params.yaml"].splitlines()) <= set(after["params.yaml"].splitlines())
    assert Study(study).params["triggers"]["resamples"] == 99

    run(study, "dvc", "repro")
    report = (study / "reports/upper/01_record.ipynb").read_text("utf-8")
    assert "The north crack opened by 159 mm" in report and "Surveyed for the county." in report
    assert json.loads((study / "reports/lower/outlook.json").read_bytes())["level"] == 0

    with (study / "data/raw/lower.csv").open("a") as file:
        file.write("2022-03-22,8.1,0\n")
    rerun = re.findall(r"Running stage '(.+)'", run(study, "dvc", "repro", "outlook"))
    assert rerun == ["fingerprints", "record@lower", "outlook@lower"]


def test_a_second_upgrade_changes_nothing(study, capsys):
    main(["upgrade"])
    once = files(study)
    main(["upgrade"])
    assert files(study) == once
    assert capsys.readouterr().out.endswith("The study is up to date.\n")


def test_an_upgrade_stopped_at_any_write_ends_as_a_whole_one_does(study, made, monkeypatch):
    write, writes = steps.write_whole, []

    def counted(path, content):
        if len(writes) == allowed:
            raise KeyboardInterrupt
        writes.append(write(path, content))

    monkeypatch.setattr(steps, "write_whole", counted)
    allowed = -1
    steps.upgrade(study)
    whole = files(study)
    for allowed in range(len(writes)):
        copy = shutil.copytree(made, study.with_name(f"stopped-{allowed}"))
        writes.clear()
        with pytest.raises(KeyboardInterrupt):
            steps.upgrade(copy)
        assert not template.is_current(copy)
        writes.append(None)
        steps.upgrade(copy)
        assert whole.items() <= files(copy).items()


def test_an_old_or_newer_study_gets_one_line(study):
    with pytest.raises(SystemExit, match=r"^slopecast: .*run `slopecast upgrade` in it$"):
        main(["stage", "record", "upper"])
    (study / ".slopecast").mkdir()
    (study / template.FORMAT_FILE).write_text("99\n")
    for words in (["upgrade"], ["add", "data/raw/upper.csv"]):
        with pytest.raises(SystemExit, match=r"^slopecast: .*format 99.*a newer slopecast$"):
            main(words)


def test_a_users_own_stage_is_carried_over_and_a_changed_one_is_named(study):
    text = (study / "dvc.yaml").read_text().replace("stage trend", "stage trend --")
    (study / "dvc.yaml").write_text(text + "\n  mail:\n    cmd: echo sent\n")
    said = "\n".join(steps.upgrade(study))
    assert "your stages mail carried over, WITHOUT your changes to the stages trend" in said
    assert YAML().load(study / "dvc.yaml")["stages"]["mail"] == {"cmd": "echo sent"}
    assert "trend --" in (study / "before-upgrade/dvc.yaml.txt").read_text()
    assert "mail" not in Study(study).stages


def test_a_study_follows_a_package_whose_notebooks_have_changed(tmp_path, monkeypatch):
    study, stock_files = init(tmp_path), template.stock_files
    assert template.is_current(study)

    def later(patterns):
        return {
            Path(str(name).replace("03_", "04_")): content.replace(b"# The trend", b"# A trend")
            for name, content in stock_files(patterns).items()
        }

    monkeypatch.setattr(template, "stock_files", later)
    assert not template.is_current(study)
    assert steps.upgrade(study)[0] == "notebooks/04_trend.ipynb: updated"
    assert [path.name for path in study.glob("notebooks/*trend*")] == ["04_trend.ipynb"]
    assert template.is_current(study)


def notebook(**cells):
    made = [nbformat.v4.new_code_cell(source, id=name) for name, source in cells.items()]
    return nbformat.writes(nbformat.v4.new_notebook(cells=made)).encode()


BASE = notebook(a="x = 1\n\n\ny = 2", b="z = x")
NEW = notebook(a="x = 5\n\n\ny = 2", c="w = 0", b="z = x")


@pytest.mark.parametrize(
    ("own", "sources", "outcome"),
    [
        (
            {"a": "x = 1\n\n\ny = 3", "b": "z = x"},
            ["x = 5\n\n\ny = 3", "w = 0", "z = x"],
            "carried",
        ),
        (
            {"a": "x = 1\n\n\ny = 2", "n": "%time y"},
            ["x = 5\n\n\ny = 2", "%time y", "w = 0"],
            "carried",
        ),
        ({"a": "x = 9\n\n\ny = 2", "b": "z = x"}, None, "changes the same lines"),
        ({"a": "x = 1\n\n\ny = 2", "b": "z = gone"}, None, "use `gone`"),
        ({"n": "from slopecast.records.past import despiked"}, None, "which has moved"),
    ],
)
def test_changes_to_a_notebook_are_carried_over_or_named(own, sources, outcome):
    merged, said = merge_notebook(BASE, notebook(**own), NEW)
    assert outcome in said
    if sources:
        assert [cell.source for cell in nbformat.reads(merged, 4).cells] == sources
    else:
        assert merged == NEW


def test_new_settings_join_the_users_own():
    own = b"sites: {}\nforecasting_sites: []\nwarning_sites: []\ntrend:\n  alpha: 0.5  # mine\n"
    text, added = with_new_settings(own, b"trend: {alpha: null, gamma: null}\nnew: {size: 3}\n")
    assert added == ["trend.gamma", "new"]
    assert text == own + b"  gamma: null\nnew:\n  size: 3\n"
