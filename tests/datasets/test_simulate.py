"""The stand-ins are held to the facts that the papers give."""

import numpy as np
import pandas as pd
import pytest

from slopecast.datasets.stand_ins import gnss_slope, stand_in
from slopecast.reading import read_record


@pytest.mark.parametrize("seed", range(3))
def test_baijiabao(seed):
    record = stand_in("baijiabao", seed)
    assert record.time.equals(pd.date_range("2006-12", "2020-07", freq="MS"))
    moved = record.true_velocity * record.time.days_in_month
    assert (record.displacement - moved.cumsum()).abs().max() <= 5.05
    years = moved["2007":"2019"].groupby(lambda time: time.year)
    assert years.sum()[[2015, 2018]].tolist() == pytest.approx([160, 40], abs=1e-3)
    assert (years.apply(lambda year: year.iloc[5:7].sum() / year.sum()) > 0.5).all()
    rain = record.readings["rain_mm"]["2007":"2019"]
    assert rain.groupby(rain.index.year).sum().between(990, 1330).all()
    assert rain[rain.index.month.isin(range(4, 11))].sum() > 0.75 * rain.sum()
    level = record.readings["level_m"]["2008":"2019"].groupby(lambda time: time.year)
    np.testing.assert_allclose(level.agg(["min", "max"]), [[145, 175]] * 12, atol=1)


def test_zhongma():
    record = stand_in("zhongma")
    assert (str(record.time[0]), str(record.time[-1])) == (
        "2019-04-23 00:00:00",
        "2021-12-07 23:00:00",
    )
    assert record.displacement.count() == 12724
    week = record.readings["rain_mm"].rolling("7D").sum()
    assert week[record.true_velocity > 5].mean() > 3 * week.mean()


def test_shangmao():
    record = stand_in("shangmao")
    assert (str(record.time[0].date()), str(record.time[-1].date())) == ("2021-04-22", "2022-11-07")
    assert record.displacement.isna().mean() < 0.03
    speed = record.true_velocity
    assert speed["2022-05-28":].mean() > 4 * speed[:"2022-05-27"].mean()


def test_a_days_rain_is_known_only_once_the_day_has_ended():
    rain = gnss_slope(end="2020-12-31").readings["rain_mm"]
    assert set(rain[rain > 0].index.hour) == {0}
    assert rain["2020-01-01"].isna().all()


@pytest.mark.parametrize("name", ["baijiabao", "shangmao"])
def test_the_noise_key_scales_the_error_and_leaves_the_slope_alone(name):
    quiet, usual, noisy = (read_record(simulate=name, noise_mm=noise) for noise in (1, None, 3))
    assert quiet.true_velocity.equals(noisy.true_velocity)
    steps = [(each.displacement - quiet.displacement).std() for each in (usual, noisy)]
    assert steps[1] == pytest.approx(2 * steps[0], rel=0.02)
    assert steps[0] > 0.8


def test_a_seed_fixes_the_record():
    first, again, other = (gnss_slope(seed, end="2020-02-01").readings for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)
