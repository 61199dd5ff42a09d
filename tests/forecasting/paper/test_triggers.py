from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from slopecast.datasets.stand_ins import gnss_slope, reservoir_slope, stand_in
from slopecast.errors import TooShort
from slopecast.forecasting.paper.settings import Triggers
from slopecast.forecasting.paper.triggers import level_threshold, movement, rain_span
from slopecast.records.record import Record

DEFAULTS = Triggers()


def test_the_stand_ins_152_m_is_recovered():
    found = level_threshold(movement(stand_in("baijiabao")), DEFAULTS)
    assert (found.found, found.side) == (True, "below")
    assert found.best == pytest.approx(152, abs=2)


@pytest.mark.parametrize("planted", [149, 152, 156, 160])
def test_the_estimate_follows_the_planted_level(planted):
    found = [
        level_threshold(movement(reservoir_slope(seed, planted)), DEFAULTS)
        for seed in range(20, 26)
    ]
    assert all(each.found for each in found)
    assert np.median([each.best for each in found]) == pytest.approx(planted, abs=1.2)


def test_no_threshold_is_found_where_rain_alone_moves_the_slope():
    tables = [movement(reservoir_slope(seed, None)) for seed in range(20, 40)]
    assert sum(level_threshold(table, DEFAULTS).found for table in tables) <= 2


def test_a_smooth_response_to_the_level_is_no_threshold():
    record = reservoir_slope(3)
    noise = np.random.default_rng(0).normal(size=len(record.time))
    moved = (176 - record.readings["level_m"] + noise).cumsum()
    smooth = replace(record, readings=record.readings.assign(displacement_mm=moved))
    assert not level_threshold(movement(smooth), DEFAULTS).found


def test_a_planted_span_of_rain_is_recovered():
    rng = np.random.default_rng(0)
    rain = pd.Series(
        rng.gamma(0.3, 10, 1500), pd.date_range("2015-01-01", periods=1500, name="time")
    )
    moved = (rain.rolling(22, min_periods=1).mean() + rng.normal(0, 0.5, 1500)).cumsum()
    found = rain_span(
        movement(Record(pd.DataFrame({"displacement_mm": moved, "rain_mm": rain}))), DEFAULTS
    )
    assert (found.found, found.best) == (True, 22)


def test_motionless_stations_show_a_span_of_rain_no_more_often_than_chance():
    tables = [movement(gnss_slope(seed, peak_mm_per_day=0)) for seed in range(40)]
    assert sum(rain_span(table, DEFAULTS).found for table in tables) <= 4  # 2 expected at 5%


def test_a_days_rain_is_set_against_that_day():
    record = gnss_slope(1, end="2020-03-01")
    reported = record.readings["rain_mm"].at_time("00:00").iloc[1:]
    np.testing.assert_allclose(movement(record)["rain_mm"].iloc[:-1], reported)


def test_a_short_record_is_named():
    with pytest.raises(TooShort, match="24 velocities"):
        movement(reservoir_slope().until("2007-12"))
