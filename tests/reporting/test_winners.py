"""The sentences that declare a winner, on forecasts whose order is known."""

import numpy as np
import pandas as pd
import pytest

from slopecast.datasets.stand_ins import reservoir_slope
from slopecast.evaluation.repeats import by_repeat
from slopecast.evaluation.significance import BEATS, CHANCE, LOSES
from slopecast.forecasting.paper.trial import Trial
from slopecast.reporting.classification import resnet_sentences
from slopecast.reporting.forecast_sensitivity import smoothing_finding
from slopecast.reporting.protocols import forward_sentence, in_words
from slopecast.reporting.summary import SiteResults, _pooled
from slopecast.reporting.tables import as_markdown
from slopecast.reporting.trend import errors_table, smoothing_sentence

TRIAL = Trial.on(reservoir_slope(), "2016-07", "2019-05", horizon=1, seeds=3)


def repeated(level, **columns):
    """Scores by seed, from a number or a list of three for each name."""
    tables = [
        pd.DataFrame(
            {
                column: {name: np.resize(runs, 3)[seed] for name, runs in scores.items()}
                for column, scores in columns.items()
            },
            dtype=float,
        ).rename_axis(level)
        for seed in range(3)
    ]
    return by_repeat(tables)


def erring_by(name, *errors_mm, trial=TRIAL):
    """The trial with a model whose seeds miss every reading by these amounts."""
    return trial.with_models({name: [lambda task, x=x: task.observed + x for x in errors_mm]})


@pytest.mark.parametrize(
    ("errors", "outcome"),
    [
        ([0], "(mean absolute error 0 mm) beats `persistence` (7.27 mm, p < 0.001), `drift`"),
        ([0.1, 0.2, 0.3], "(mean absolute error 0.200 mm) beats `persistence`"),
        ([0, 0, 9], "cannot be told from `persistence`"),
        ([7], "cannot be told from `persistence` (7.27 mm, p = 1), `drift` (7.21 mm, p = 1) or"),
        ([90, 91, 92], "loses to `persistence`"),
    ],
)
def test_a_model_beats_the_plain_rules_only_beyond_the_span_and_the_seeds(errors, outcome):
    assert outcome in forward_sentence(erring_by("own", *errors), "own")


def test_a_short_span_is_said_to_be_one_and_a_name_stays_text():
    trial = erring_by("<b>`", 0, trial=Trial.on(TRIAL.record, "2016-07", "2020-03", 1, 1))
    said = forward_sentence(trial, "<b>`")
    assert "the test span is too short to tell *&lt;b&gt;&#96;* (mean" in said
    assert "beats" not in said


def test_a_slopes_stations_are_pooled():
    trials = {"a": TRIAL, "b": Trial.on(reservoir_slope(3), "2016-07", "2019-05", 1, 1)}
    sites = [
        SiteResults(name, name, {}, {"comparison": {"hybrid": "own", "one_step": runs}}, {})
        for name, trial in trials.items()
        for runs in [erring_by("own", 0.1, trial=trial).one_step()]
    ]
    slopes = {"x": {"label": "X", "sites": ["a", "b"]}, "y": {"label": "Y", "sites": ["a", "c"]}}
    ((label, table),) = _pooled(sites, slopes)
    assert (label, table.loc["drift", "verdict"]) == ("X", "loses to own")
    assert table["targets"].tolist() == [30] * 4


def test_resnet_is_placed_against_each_rival():
    paper = repeated("method", accuracy={"kmeans-resnet": [0.8, 0.85, 0.9]})
    scores = pd.concat({"paper": paper, "forward": paper * np.nan}, names=["protocol"])
    columns = {"outcome": [BEATS, CHANCE, LOSES], "p_value": [0.01, 0.5, 0.02]}
    tests = {"paper": pd.DataFrame(columns, ["kmeans-mlp", "kmeans-lenet", "majority"])}
    assert resnet_sentences(scores, tests) == (
        "Under the paper protocol, ResNet's accuracy is **0.850 (0.800 to 0.900)**, and it beats "
        "`kmeans-mlp` (p = 0.01); it loses to `majority` (p = 0.02); it cannot be told from "
        "`kmeans-lenet` (p = 0.5). Forward, there is no window to test on."
    )


@pytest.mark.parametrize(
    ("outcome", "effect"),
    [(BEATS, "loses to our"), (CHANCE, "cannot be told from our"), (LOSES, ": beats our")],
)
def test_smoothing_that_flatters_is_set_beside_its_forward_cost(outcome, effect):
    errors = repeated(
        "reading",
        paper_test_rmse_mm={"our defaults": 5, "heavy": 1},
        last_slope_test_rmse_mm={"our defaults": 6, "heavy": 1.5},
        forward_test_rmse_mm={"our defaults": [7, 8, 9], "heavy": 12},
    )
    said = smoothing_finding(errors.assign(p_value=0.04, outcome=outcome))
    assert "**1.00 mm**, with *heavy*, where repeating the last slope scores 1.50" in said
    assert effect in said


def test_smoothing_is_not_compared_with_itself():
    columns = {"alpha": [1, 0.5], "gamma": 1, "forecast_rmse_mm": [2, 4], "last_slope_rmse_mm": 3}
    errors = pd.DataFrame(columns, ["paper", "forward"], dtype=float)
    paper, forward = smoothing_sentence(errors).split(" Under the forward")
    assert "it *is* the last-slope rule" in paper
    assert "repeating the last slope scores 3.00 mm" in forward
    assert errors_table(errors)["last_slope_rmse_mm"].isna().tolist() == [True, False]


def test_a_table_shows_the_median_and_the_range():
    protocols = ("paper", "forward_observed", "forward_unknown")
    names = [f"{protocol}_{score}" for protocol in protocols for score in ("rmse_mm", "skill")]
    columns = {name: {"elm": [32, 26, 27], "drift": 6} for name in [*names, "validation_rmse_mm"]}
    _, _, elm, drift = as_markdown(in_words(repeated("model", **columns))).splitlines()
    assert elm == "| elm |" + " 27.0 (26.0 to 32.0) |" * 7
    assert drift == "| drift |" + " 6.00 |" * 7
