"""Each part of the hybrid can be exchanged, for a built-in one or for the user's own."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, SVR

from slopecast import Hybrid, SlopecastError, backtest, forecast
from slopecast.datasets.stand_ins import reservoir_slope
from slopecast.forecasting.paper.scores import side_by_side
from slopecast.forecasting.paper.settings import DECOMPOSITIONS, INPUTS, LEARNERS, OPTIMISERS
from slopecast.forecasting.paper.trial import Trial

RECORD = reservoir_slope(1).until("2010-06")
START, CUT = "2009-06-01", "2009-11-01"
SWARM = {"particles": 3, "iterations": 2}
QUICK = {
    "decomposition": {"trials": 1},
    "periodic": {"swarm": SWARM},
    "rivals": {"swarm": SWARM, "widths": [8], "epochs": 2},
}
BUILT_IN = {
    "denoiser": ["none"],
    "decomposition": DECOMPOSITIONS,
    "trend": ["last-slope"],
    "inputs": INPUTS[1:],
    "learner": LEARNERS[1:],
    "optimiser": OPTIMISERS[1:],
}


def quick(**parts):
    return Hybrid(**parts, settings=QUICK)


def forecasts(model, protocol="forward", record=RECORD):
    return backtest(record, START, 3, model=model, protocol=protocol)["forecast_mm"].to_numpy()


def centred(values):
    return pd.Series(values).rolling(7, 1, center=True).mean()


@pytest.mark.parametrize(
    ("part", "name"), [(part, name) for part, names in BUILT_IN.items() for name in names]
)
def test_no_built_in_part_looks_ahead_forward(part, name, assert_no_look_ahead):
    assert_no_look_ahead(quick(**{part: name}), RECORD, START, CUT)


@pytest.mark.parametrize("method", ["vmd", "emd", "ceemdan", "stl", "hp", centred])
def test_a_whole_series_decomposition_looks_ahead_as_published(method, assert_no_look_ahead):
    model = quick(denoiser="none", decomposition=method)
    with pytest.raises(AssertionError, match=r"forecast_mm.* are different"):
        assert_no_look_ahead(model, RECORD, START, CUT, drivers="observed", protocol="paper")


@pytest.mark.parametrize("method", ["moving-average", "none"])
def test_nothing_else_in_the_paper_protocol_does(method, assert_no_look_ahead):
    model = quick(denoiser="none", decomposition=method)
    assert_no_look_ahead(model, RECORD, START, CUT, drivers="observed", protocol="paper")


def test_a_users_centred_filter_sees_only_the_past_forward(assert_no_look_ahead):
    assert_no_look_ahead(quick(denoiser=centred, decomposition=centred), RECORD, START, CUT)


def the_six(recent):
    rain, level, change = (recent[x].to_numpy() for x in recent)
    return [rain[-1], level[-2] - level[-3], level[-1], level[-2], level[-3], change[-2]]


def least_squares(inputs, targets):
    weights = np.linalg.lstsq(np.c_[inputs, np.ones(len(inputs))], targets)[0]
    return lambda rows: rows @ weights[:-1] + weights[-1]


@pytest.mark.parametrize("protocol", ["forward", "paper"])
@pytest.mark.parametrize(
    ("own", "built_in"),
    [
        ({"denoiser": lambda values: values}, {"denoiser": "none"}),
        ({"decomposition": lambda values: 0 * values}, {"decomposition": "none"}),
        ({"decomposition": lambda values: (0 * values, values)}, {"decomposition": "none"}),
        ({"trend": lambda trend: 2 * trend[-1] - trend[-2]}, {"trend": "last-slope"}),
        ({"inputs": the_six}, {"inputs": "six"}),
        ({"learner": least_squares}, {"learner": LinearRegression()}),
        ({"learner": "sklearn.svm.SVR"}, {"learner": lambda C=1.0: SVR(C=C)}),
        (
            {
                "optimiser": lambda cost, size: np.zeros(size) * cost(np.ones(size)),
                "learner": "lssvm",
            },
            {"optimiser": "none", "learner": "lssvm"},
        ),
    ],
)
def test_a_users_copy_of_a_part_gives_that_parts_forecasts(own, built_in, protocol):
    np.testing.assert_allclose(
        *(forecasts(quick(**x), protocol) for x in (own, built_in)), atol=1e-3
    )


def test_a_users_inputs_get_the_times_of_their_steps():
    seen = []
    forecast(
        RECORD, 2, quick(inputs=lambda recent: seen.append(recent) or [recent.index[-1].month])
    )
    assert seen[-1].index[[0, -1]].tolist() == [pd.Timestamp("2009-08"), pd.Timestamp("2010-08")]
    np.testing.assert_allclose(
        seen[-1]["rain_mm"][:"2010-06"], RECORD.readings["rain_mm"]["2009-08":]
    )


@pytest.mark.parametrize(
    ("inputs", "columns"),
    [
        ("no-rain", ["rain_mm"]),
        ("no-water-level", ["level_m"]),
        ("no-drivers", ["rain_mm", "level_m"]),
    ],
)
def test_an_input_that_is_left_out_is_as_one_never_measured(inputs, columns):
    without = replace(RECORD, readings=RECORD.readings.drop(columns=columns))
    np.testing.assert_array_equal(
        forecasts(quick(inputs=inputs)), forecasts(quick(), record=without)
    )


def test_an_estimator_gets_the_seed_and_is_left_unfitted():
    forest = make_pipeline(RandomForestRegressor(3))
    first, again, other = (forecasts(quick(learner=forest, seed=seed)) for seed in (0, 0, 1))
    assert (first == again).all() and (first != other).any()
    assert not hasattr(forest[0], "estimators_") and forest[0].random_state is None


def test_the_validation_score_ignores_the_test_span():
    def scores(record):
        trial = Trial.on(record, "2009-01", "2010-01", horizon=2, seeds=2)
        return side_by_side(trial.with_hybrids({"own": quick()}))

    later = RECORD.displacement + 90 * (RECORD.time >= "2010-01")
    before, after = (
        scores(RECORD),
        scores(replace(RECORD, readings=RECORD.readings.assign(displacement_mm=later))),
    )
    assert before["validation_rmse_mm"].notna().all()
    pd.testing.assert_series_equal(before["validation_rmse_mm"], after["validation_rmse_mm"])
    assert (before["forward_unknown_rmse_mm"] != after["forward_unknown_rmse_mm"]).all()


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"decomposition": "EMD"}, "^decomposition.method: choose from vmd, emd,"),
        ({"learner": 3}, "^periodic.learner: choose from elm,"),
        ({"learner": SVC()}, "^SVC is no regressor$"),
        ({"learner": "sklearn.svm:SRV"}, "^scikit-learn has no sklearn.svm:SRV$"),
        ({"learner": lambda x, y: None}, "must return a fitted regressor"),
        ({"denoiser": lambda x: x[1:]}, r"returned the shape \(\d+,\), not the shape"),
        ({"decomposition": lambda x: x * np.nan}, "missing or infinite"),
        ({"trend": lambda x: None}, "returned nothing"),
        ({"trend": "models.mine:line"}, "pass the function itself"),
    ],
)
def test_a_mistake_gets_one_line(parts, message):
    with pytest.raises(SlopecastError, match=message):
        forecasts(quick(**parts))


def test_only_a_hybrid_has_a_paper_protocol():
    with pytest.raises(SlopecastError, match="is for a hybrid"):
        forecasts("drift", "paper")


def test_the_manuals_parts_run_under_both_protocols():
    page = (Path(__file__).parents[3] / "docs/parts.md").read_text("utf-8")
    (code,) = (x for x in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "def " in x)
    exec(code, names := {})
    parts = {part: names[f"my_{part}"] for part in BUILT_IN}
    for chosen in (parts, parts | {"learner": "lssvm"}):
        assert all(np.isfinite(forecasts(quick(**chosen), x)).all() for x in ("forward", "paper"))
