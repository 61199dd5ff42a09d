import numpy as np
from scipy.stats import norm

from slopecast.api import backtest
from slopecast.datasets.stand_ins import reservoir_slope
from slopecast.evaluation.scores import score


def test_a_random_walk_gets_its_known_interval(make_record):
    walk = np.random.default_rng(0).normal(0, 2, 3000).cumsum()
    rows = backtest(make_record(walk), "2014-01-01", 4, model="persistence")
    width = (rows["upper_mm"] - rows["lower_mm"]).groupby(rows["lead"]).median()
    np.testing.assert_allclose(width, 2 * norm.ppf(0.95) * 2 * np.sqrt([1, 2, 3, 4]), rtol=0.1)


def test_nine_in_ten_readings_are_covered_at_every_lead():
    records = [reservoir_slope(seed) for seed in range(5)]
    tables = [score(r, {"default": backtest(r, "2011-01-01", 3)}, "lead") for r in records]
    coverage = np.mean([table["coverage"] for table in tables], axis=0)
    np.testing.assert_allclose(coverage, 0.9, atol=0.06)


def test_intervals_widen_with_speed_and_narrow_again(make_record):
    speed = np.r_[np.zeros(200), np.full(20, 15.0), np.zeros(200)]
    record = make_record(speed.cumsum() + np.random.default_rng(1).normal(0, 0.5, len(speed)))
    rows = backtest(record, "2010-01-01", 7).query("lead == 7")
    before, during, after = (rows["upper_mm"] - rows["lower_mm"]).iloc[[199, 203, -1]]
    assert during > 10 * max(before, after)
