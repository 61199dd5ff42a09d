import numpy as np
import pandas as pd
import pytest

from slopecast.datasets.stand_ins import gnss_slope
from slopecast.warning.default.chance import (
    calibration,
    chance_cases,
    chance_of_rise,
    chance_scores,
    rises,
)
from slopecast.warning.warn import warn


def test_a_rise_is_a_higher_level_within_the_next_steps():
    outcome = rises(pd.Series([0, 0, 0, 1, 1, 0, None, 2, 2]), 2)
    np.testing.assert_array_equal(outcome, [0, 1, 1, 0, 0, 1, np.nan, np.nan, np.nan])


def test_the_chance_recovers_planted_rates():
    rng = np.random.default_rng(0)
    near = rng.random(20_000) < 0.5
    level = pd.Series(np.r_[0, (rng.random(20_000) < np.where(near, 0.4, 0.05))[:-1]])
    chance = chance_of_rise(level, level > 9, pd.Series(0.9 * near), 0.0 * level, 1)
    late = (level == 0) & (level.index > 15_000)
    assert chance[late & near].mean() == pytest.approx(0.4, abs=0.02)
    assert chance[late & ~near].mean() == pytest.approx(0.05, abs=0.01)


def test_the_chance_beats_the_level_stays_on_simulated_slopes():
    records = map(gnss_slope, range(4))
    cases = pd.concat([chance_cases(record, warn(record, "2021-01-01")) for record in records])
    assert chance_scores(cases)["skill"] > 0.05
    bands = calibration(cases)
    assert np.average(abs(bands["chance"] - bands["rose"]), weights=bands["readings"]) < 0.02


def test_a_first_acceleration_is_not_called_unlikely_to_rise():
    level = pd.Series(np.r_[np.zeros(500), 1, 1])
    chance = chance_of_rise(level, pd.Series(level.index == 501), 0 * level, 0 * level, 3)
    assert chance[499] < 0.01 < chance[500] < 0.2 < chance[501]
