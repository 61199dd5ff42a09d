import numpy as np
import pytest

from slopecast.warning.default.doubts import BACKWARDS, STUCK
from slopecast.warning.warn import warn

STEPS = np.arange(600)
ONSET = (STEPS - 400).clip(0)


@pytest.mark.parametrize(("freq", "step_mm"), [("D", 500), ("7D", 350), ("h", 2)])
def test_a_station_installed_on_a_fast_slope_is_never_called_calm(station, freq, step_mm):
    record = station(step_mm * STEPS, freq)
    level = warn(record, record.time[0])["level"]
    assert level.min() >= 1
    assert level.iloc[100:].eq(3).all()


def test_a_slope_that_slides_the_other_way_is_not_called_calm(station):
    record = station(-15.0 * ONSET, "D")
    verdict = warn(record, record.time[300]).loc[record.time[415] :]
    assert verdict["level"].isna().all()
    assert set(verdict["reason"]) == {BACKWARDS}


def test_a_backward_offset_is_no_such_slide(station):
    record = station(-80.0 * (STEPS > 400), "D")
    assert BACKWARDS not in set(warn(record, record.time[300])["reason"])


def test_a_stuck_sensor_does_not_clear_an_alarm(station):
    record = station(40.0 * ONSET, "D")
    record.readings.iloc[450:, 0] = record.displacement.iloc[450]
    verdict = warn(record, record.time[300]).loc[record.time[410] :]
    assert verdict["level"].min() == 3
    assert verdict["reason"].iloc[-1] == STUCK


@pytest.mark.parametrize(("freq", "every"), [("D", 7), ("D", 14), ("h", 6)])
def test_a_slower_schedule_is_still_judged(station, freq, every):
    record = station(np.where((STEPS < 200) | (STEPS % every == 0), 50.0 * ONSET, np.nan), freq)
    level = warn(record, record.time[200])["level"][record.displacement.notna()]
    assert level.loc[record.time[260] : record.time[400]].fillna(-1).eq(0).all()
    assert level.loc[record.time[445] :].fillna(-1).eq(3).all()
