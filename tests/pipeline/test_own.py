"""A researcher's own functions: their settings, their fingerprints and the look-ahead check."""

import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from ruamel.yaml import YAML

from slopecast import Hybrid, backtest
from slopecast.datasets.stand_ins import gnss_slope, reservoir_slope
from slopecast.errors import SlopecastError
from slopecast.forecasting.paper.trial import Trial
from slopecast.pipeline.fingerprints import Fingerprints
from slopecast.pipeline.own_code import with_own_parts
from slopecast.pipeline.own_methods import outlook_status, own_warnings
from slopecast.pipeline.own_models import outlook_model, with_own_models
from slopecast.pipeline.study import Study
from slopecast.records.site import Site

MONTHLY = reservoir_slope().until("2012-12")
HOURLY = gnss_slope(0, start="2020-05-01", end="2020-08-31")
KEYS = Site(train_until="2020-06-01")
TRIAL = Trial.on(MONTHLY, "2010-01", "2011-01", horizon=2, seeds=1)
ROOT = Path(__file__).parents[2]
SPLITS = {"validation_from": "2020-01-01", "test_from": "2021-01-01"}
HEADER = "import numpy as np\nimport pandas as pd\n"
MODEL = """
def model(task{arguments}):
    moved = task.record.displacement
    last = moved.to_numpy()[task.origins, None] + 0 * task.leads
    rain = task.record.readings["rain_mm"].reindex(task.time).to_numpy()
    return {answer}
"""
METHOD = """
def method(record, train_until):
    moved = record.displacement.ffill()
    speed = moved.diff(24)
    return pd.DataFrame({{"level": {level}, "velocity_mm_per_day": speed}})
"""


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Make a study from the text of its files in `models`, and further settings."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    def make(files, **params):
        (tmp_path / "models").mkdir(exist_ok=True)
        for name, code in files.items():
            (tmp_path / "models" / f"{name}.py").write_text(HEADER + code)
        YAML().dump({"sites": {"a": {"simulate": "zhongma"}}} | params, tmp_path / "params.yaml")
        return Study(tmp_path)

    yield make
    for name in [name for name in sys.modules if name.partition(".")[0] == "models"]:
        del sys.modules[name]


def joined(study, answer, arguments="", repeats=1, **params):
    made = study({"own": MODEL.format(answer=answer, arguments=arguments)}, **params)
    return with_own_models(made, replace(TRIAL, seeds=repeats), ["models.own:model"])


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("last", None),
        ("last + task.drivers_observed * np.nan_to_num(rain[task.targets])", None),
        ("last + np.nan_to_num(rain[task.targets])", "looks ahead: its answers up to 2010-12"),
        ("last + moved.diff().mean()", "looks ahead"),
        ("task.observed", "looks ahead"),
        ("last + moved.to_numpy()[task.start + 1]", "looks ahead: it fails without"),
        ("last + np.random.default_rng().normal()", "answers differently each time"),
        ("last * np.nan", "gave no forecast"),
    ],
)
def test_a_model_joins_only_if_it_uses_the_past_alone(study, answer, fault):
    trial, faults = joined(study, answer)
    assert ("models.own:model" in trial.forward["unknown"]) == (fault is None)
    assert faults["models.own:model"].startswith(fault) if fault else faults == {}


def test_a_model_gets_its_settings_and_each_seed_but_no_truth(study):
    answer = "0 * last + seed + size + task.record.simulated"
    settings = {"own": {"model": {"size": 100, "seed": 5}}}
    trial, _ = joined(study, answer, ", size=1, seed=0", 2, models=settings)
    runs = trial.forward["unknown"]["models.own:model"]
    assert [set(rows["forecast_mm"]) for rows in runs] == [{105}, {106}]


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("models.gone:model", {}, "the study has no file models/gone.py"),
        ("models.own:modle", {}, "models/own.py has no function modle"),
        ("models.own:model", {"tres": 3}, "cannot be called with its settings: .*'tres'"),
        ("models.own:model", {}, r"returned the shape \(\d+,\), not \(\d+, 3\)"),
    ],
)
def test_a_mistake_gets_one_line(study, name, settings, message):
    code = MODEL.format(answer="last[:, 0]", arguments="")
    made = study({"own": code}, models={"own": {"model": settings}})
    with pytest.raises(SlopecastError, match=f"^{name}.*{message}"):
        outlook_model(made, MONTHLY, name, 3)


@pytest.mark.parametrize(
    ("level", "leaks"),
    [("speed > 9", False), ("speed.shift(-2) > 9", True), ("speed > speed.quantile(0.9)", True)],
)
def test_a_method_joins_only_if_it_uses_the_past_alone(study, level, leaks):
    made = study({"own": METHOD.format(level=f"({level}).astype(int)")})
    warnings, faults = own_warnings(made, HOURLY, KEYS, ["models.own:method"])
    assert (len(warnings), len(faults)) == (not leaks, leaks)


def test_the_outlook_refuses_what_looks_ahead(study):
    code = MODEL.format(answer="task.observed", arguments="")
    made = study({"own": code + METHOD.format(level="(speed.shift(-2) > 9).astype(int)")})
    with pytest.raises(SlopecastError, match=r"^outlook.model: models.own:model looks ahead"):
        outlook_model(made, MONTHLY, "models.own:model", 3)
    with pytest.raises(SlopecastError, match=r"^outlook.method: models.own:method looks ahead"):
        outlook_status(made, HOURLY, KEYS, "models.own:method", None)


def test_a_level_outside_the_scale_is_refused(study):
    made = study({"own": METHOD.format(level="4")})
    with pytest.raises(SlopecastError, match="a level other than 0, 1, 2, 3"):
        own_warnings(made, HOURLY, KEYS, ["models.own:method"])


def test_only_the_stages_that_use_a_file_or_a_setting_see_it_change(study):
    files = {"forest": "from models.shared import x\ngrow = 1", "rules": "", "shared": "x = 1"}
    uses = {
        "comparison": {"models": ["models.forest:grow"]},
        "threshold_comparison": {"methods": ["models.rules:limit"]},
        "trend": {"method": "models.line:extend"},
        "sites": {"a": {"simulate": "zhongma", "train_until": 1, "window": 48} | SPLITS},
        "forecasting_sites": ["a"],
        "warning_sites": ["a"],
    }

    def fingerprints(changes, **params):
        made = study(files | changes, **uses, **params)
        shutil.copy(ROOT / "dvc.yaml", made.root)
        shutil.copytree(ROOT / "notebooks", made.root / "notebooks", dirs_exist_ok=True)
        Fingerprints(made).write()
        stages = set(made.root.glob("data/fingerprints/code/*"))
        return {(x.name, x.read_text()) for x in stages if x.name != "summary"}

    def changed(changes, **params):
        return sorted(name for name, _ in fingerprints(changes, **params) - before)

    before = fingerprints({})
    assert changed({"unused": "y = 2"}) == []
    assert changed({"rules": "z = 3"}) == ["threshold_comparison"]
    assert changed({"shared": "x = 2"}) == ["comparison"]
    assert changed({}, models={"forest": {"grow": {"trees": 9}}}) == ["comparison"]
    assert changed({"line": "extend = 1"}) == ["comparison", "periodic", "rivals", "trend"]
    with pytest.raises(SlopecastError, match=r"there is no gorw in models/forest\.py"):
        changed({}, models={"forest": {"gorw": {"trees": 9}}})


def test_the_manuals_examples_pass_the_check(study):
    page = (ROOT / "docs/own-models.md").read_text("utf-8")
    forest, rules = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    settings = {"forest": {"my_model": {"trees": 2}}}
    made = study({"forest": forest, "rules": rules}, models=settings)
    assert with_own_models(made, TRIAL, ["models.forest:my_model"])[1] == {}
    assert own_warnings(made, HOURLY, KEYS, ["models.rules:my_method"])[1] == {}


def test_a_hybrid_of_ones_own_runs_under_both_protocols_with_its_settings(study):
    code = "import slopecast\nmine = slopecast.Hybrid(decomposition='hp', optimiser='none')"
    made = study({"own": code}, models={"own": {"mine": {"periodic": {"neurons": 3}}}})
    trial, _ = with_own_models(made, TRIAL, ["models.own:mine"])
    same = Hybrid(decomposition="hp", optimiser="none", settings={"periodic": {"neurons": 3}})
    (forward,), (paper,) = (
        trial.forward["unknown"]["models.own:mine"],
        trial.paper["models.own:mine"],
    )
    pd.testing.assert_frame_equal(
        forward.drop(columns="origin_mm"), backtest(MONTHLY, "2010-12", 2, model=same)
    )
    leaky = backtest(MONTHLY, "2010-12", model=same, protocol="paper", validation_from="2010-01")
    assert paper.rows["forecast_mm"].tail(len(leaky)).tolist() == leaky["forecast_mm"].tolist()


def test_an_estimator_of_ones_own_gets_its_settings(study):
    code = "from sklearn.svm import SVR\nsvr = SVR(C=3, epsilon=0.5)"
    made = study({"own": code}, models={"own": {"svr": {"C": 7}}})
    learner = with_own_parts(made, {"periodic": {"learner": "models.own:svr"}})["periodic"][
        "learner"
    ]
    assert (learner.C, learner.epsilon) == (7, 0.5)
    assert Hybrid(learner=learner).name == "des-models.own:svr"
