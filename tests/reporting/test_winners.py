"""The sentences that declare a winner, on scores whose order is known."""

import numpy as np
import pandas as pd
import pytest

from slopecast.evaluation.repeats import by_repeat
from slopecast.reporting.classification import standing
from slopecast.reporting.forecast_sensitivity import finding
from slopecast.reporting.protocols import in_words, ranking, verdict
from slopecast.reporting.tables import as_markdown
from slopecast.reporting.trend import errors_table, smoothing_sentence

PLAIN = {"persistence": 9, "drift": 6, "seasonal": 7}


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


def hybrids(elm, lssvm, gru):
    return {"des-pso-elm": elm, "des-lssvm": lssvm, "des-cnn-gru": gru} | PLAIN


@pytest.mark.parametrize(
    ("errors", "outcome"),
    [
        ([3, 4, 5], "**4.00 (3.00 to 5.00) mm**. On this test span it beats"),
        ([3, 4, 6.5], "it neither beats nor loses to"),
        ([5, 8, 8], "it neither beats nor loses to"),
        (6, "**6.00 mm**. On this test span it neither beats nor loses to"),
        ([6.5, 8, 8], "it loses to"),
    ],
)
def test_a_model_beats_the_best_baseline_only_with_every_seed(errors, outcome):
    scores = repeated("model", forward_unknown_rmse_mm={"own": errors} | PLAIN)
    assert f"{outcome} the best plain baseline, `drift`, at 6.00 mm." in verdict(scores, "own")


@pytest.mark.parametrize(
    ("p_value", "ending"),
    [(0.01, "more than chance (p = 0.0100)."), (0.3, "be chance (p = 0.300)."), (np.nan, " mm.")],
)
def test_a_win_says_whether_it_could_be_chance(p_value, ending):
    scores = repeated("model", forward_unknown_rmse_mm={"own": 3} | PLAIN)
    chance = pd.DataFrame({"p_value": {"persistence": 0.0, "drift": p_value}})
    assert verdict(scores, "own", chance).endswith(ending)


@pytest.mark.parametrize(
    ("errors", "outcome"),
    [
        (hybrids([1, 2, 3], [4, 4, 5], 8), "`des-pso-elm`, beats both other hybrids."),
        (hybrids([1, 2, 4.5], [4, 4, 5], 8), "no hybrid beats both others"),
        (hybrids([6, 7, 7], [4, 4, 5], [1, 2, 8]), "`des-pso-elm`, loses to `des-lssvm`."),
        (hybrids(9, 4, 5), "loses to `des-lssvm` and `des-cnn-gru`."),
    ],
)
def test_the_papers_choice_wins_only_beyond_the_seeds(errors, outcome):
    scores = repeated("model", paper_rmse_mm=hybrids(1, 2, 3), forward_unknown_rmse_mm=errors)
    paper, forward = ranking(scores).split(" Forward, ")
    assert paper.endswith("beats both other hybrids.")
    assert outcome in forward
    assert "one seed" not in forward
    assert "Only one seed ran" in ranking(scores.query("repeat == 0"))


def test_resnet_is_placed_against_each_rival():
    accuracy = {
        "kmeans-resnet": [0.8, 0.85, 0.9],
        "kmeans-mlp": [0.6, 0.7, 0.79],
        "kmeans-lenet": [0.7, 0.7, 0.81],
        "majority": 0.95,
    }
    paper = repeated("method", accuracy=accuracy)
    said = standing(pd.concat({"paper": paper, "forward": paper * np.nan}, names=["protocol"]))
    assert said == (
        "Under the paper protocol, ResNet's accuracy is **0.850 (0.800 to 0.900)**: it beats "
        "`kmeans-mlp`; it loses to `majority`; it cannot be told from `kmeans-lenet`. "
        "Forward, there is no window to test on."
    )


@pytest.mark.parametrize(
    ("forward", "effect"),
    [([11, 12, 13], "a worse forecast"), ([8, 12, 13], "no change beyond"), (5, "a better")],
)
def test_smoothing_that_flatters_is_set_beside_its_forward_cost(forward, effect):
    errors = repeated(
        "denoising",
        paper_test_rmse_mm={"as set": 5, "heavy": 1},
        last_slope_test_rmse_mm={"as set": 6, "heavy": 1.5},
        forward_test_rmse_mm={"as set": [7, 8, 9], "heavy": forward},
    )
    said = finding(errors)
    assert "**1.00 mm**, with *heavy*, where repeating the last slope scores 1.50" in said
    assert effect in said


def test_smoothing_is_not_compared_with_itself():
    columns = {"alpha": [1, 0.5], "gamma": 1, "smoothing_rmse_mm": [2, 4], "last_slope_rmse_mm": 3}
    errors = pd.DataFrame(columns, ["paper", "forward"], dtype=float)
    paper, forward = smoothing_sentence(errors).split(" Under the forward")
    assert "it *is* the last-slope rule" in paper
    assert "worse than repeating the last slope (3.00 mm)" in forward
    assert errors_table(errors)["last_slope_rmse_mm"].isna().tolist() == [True, False]


def test_a_table_shows_the_median_and_the_range():
    protocols = ("paper", "forward_observed", "forward_unknown")
    names = [f"{protocol}_{score}" for protocol in protocols for score in ("rmse_mm", "skill")]
    scores = repeated("model", **{name: {"elm": [32, 26, 27], "drift": 6} for name in names})
    _, _, elm, drift = as_markdown(in_words(scores)).splitlines()
    assert elm == "| elm |" + " 27.0 (26.0 to 32.0) |" * 6
    assert drift == "| drift |" + " 6.00 |" * 6
