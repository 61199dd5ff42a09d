"""What a stage writes: the formats that `export` adds, and numbers without their last digits."""

import pickle
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from slopecast.commands.cli import main
from slopecast.pipeline.stage import Stage
from slopecast.pipeline.study import WRITES_VARIABLE
from slopecast.reporting.style import panels
from slopecast.study.init import init


@dataclass(frozen=True)
class Result:
    tables: list


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(init(tmp_path))
    monkeypatch.setenv(WRITES_VARIABLE, "1")
    return tmp_path


def written(study, error=0.0, **export):
    stage = Stage("trend", "baijiabao-sim", {"export": export})
    table = pd.DataFrame({"rmse_mm": np.array([0.0, 1 / 3, np.nan]) + error})
    figure, (axis,) = panels(None, "白家包 $5", height=1)
    axis.plot([0, 1])
    stage.figure(figure, "line", "A line.")
    stage.table(table, "errors", "Errors.")
    stage.finish(Result([table, 0.5 + error]), {"bias_mm": error})
    paths = [*study.glob("reports/**/*.*"), *study.glob("data/interim/**/*.pkl")]
    return {path.name: path.read_bytes() for path in paths}


def test_the_added_formats_have_the_same_bytes_each_time(study):
    plain = written(study)
    first, second = (written(study, pdf=True, svg=True, latex=True) for _ in range(2))
    assert first.keys() - plain.keys() == {"line.pdf", "line.svg", "errors.tex"}
    assert first["line.pdf"].startswith(b"%PDF") and b"Date" not in first["line.pdf"]
    assert first == second


def test_the_last_digits_reach_no_file(study):
    assert written(study, 1e-14) == written(study, -1e-14) != written(study, 1e-3)


def test_a_result_has_the_same_bytes_whichever_process_made_its_parts(study):
    def stored(parts):
        Stage("trend", "baijiabao-sim", {}).finish(Result(parts), {})
        return (study / "data/interim/baijiabao-sim/trend/result.pkl").read_bytes()

    states = np.arange(3)
    assert stored([states, states]) == stored([states, pickle.loads(pickle.dumps(states))])


def test_pages_need_reports(study):
    with pytest.raises(SystemExit, match=r"^slopecast: .*run `dvc repro` first$"):
        main(["pages"])
