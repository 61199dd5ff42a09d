import numpy as np
import pandas as pd
import pytest

from slopecast.series.velocity import window_velocity


def gappy_walk(length, seed=0):
    rng = np.random.default_rng(seed)
    walk = pd.Series(1e6 + rng.normal(0.5, 2, length).cumsum())
    return walk.mask(rng.random(length) < 0.2)


@pytest.mark.parametrize("window", [5, 48, 1000])
def test_agrees_with_polyfit_at_the_far_end_of_a_long_record(window):
    walk = gappy_walk(500_000)
    velocity = window_velocity(walk, window, 1 / 24, min_share=0)
    for end in range(len(walk) - 40, len(walk)):
        known = walk.loc[end - window + 1 : end].dropna()
        slope = np.polyfit((known.index - end) / 24, known - known.iloc[0], 1)[0]
        assert velocity[end] == pytest.approx(slope, rel=1e-10)


def test_is_missing_where_too_few_readings_remain():
    walk = gappy_walk(2000)
    enough = walk.notna().rolling(10, min_periods=1).sum() >= 8
    assert window_velocity(walk, 10, 1, min_share=0.8).notna().equals(enough)


@pytest.mark.parametrize("cut", [1, 30, 48, 49, 777])
def test_later_readings_change_no_bit(cut):
    walk = gappy_walk(1000)
    assert window_velocity(walk[:cut], 48, 1).equals(window_velocity(walk, 48, 1)[:cut])
