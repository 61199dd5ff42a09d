import json

import numpy as np
import pandas as pd
import pytest

from slopecast import read_record
from slopecast.errors import TooShort
from slopecast.warning.status import present_status

RUSH = 200 * np.log(400 / (1000 - np.arange(980).clip(600)))


def test_an_accelerating_slope_has_a_level_a_reason_and_a_range(station):
    record = station(RUSH)
    status = json.loads(
        json.dumps(present_status(record, as_of=record.last_time).as_json(), allow_nan=False)
    )
    assert (status["level"], status["time"]) == (3, record.time[-1].isoformat())
    assert status["velocity_mm_per_day"] == pytest.approx(24 * 200 / 21, rel=0.25)
    assert "level 3" in status["reason"]
    assert status["onset"] < status["failure"]["earliest"] < "2020-02-11T16"
    assert status["failure"]["latest"] > "2020-02-11T16"


def test_staleness_is_judged_against_as_of(station):
    record = station(np.r_[np.zeros(60), np.full(9, np.nan)], "D")
    assert present_status(record, as_of="2020-03-02").level == 0
    stale = present_status(record, as_of="2020-03-03")
    assert (stale.level, stale.time, stale.velocity_mm_per_day) == (None, record.time[59], None)
    assert "stale" in stale.reason


def test_without_as_of_the_clock_is_read(station):
    status = present_status(station(np.zeros(60), "D"))
    assert (status.level, status.condition, status.last_level) == (None, "sensor silent", 0)


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
@pytest.mark.parametrize(("hours_old", "level"), [(0, 0), (6, None)])
def test_the_clock_is_read_in_the_sites_zone(zone, hours_old, level):
    last = pd.Timestamp.now(zone).floor("h").tz_localize(None) - pd.Timedelta(hours=hours_old)
    noise = np.random.default_rng(0).normal(0, 0.3, 500)
    readings = pd.Series(noise, pd.date_range(end=last, periods=500, freq="h"))
    assert present_status(read_record(readings, unit="mm", time_zone=zone)).level == level


def test_an_earlier_as_of_ignores_later_readings(station):
    assert present_status(station(RUSH), as_of="2020-01-20").level == 0


def test_training_never_takes_in_the_present(station):
    record = station(np.arange(100.0).clip(85) * 6, "D")
    assert present_status(record, "2030-01-01", as_of=record.last_time).level == 2


@pytest.mark.parametrize("freq", ["s", "h", "D", "MS"])
@pytest.mark.parametrize("length", [1, 2, 4])
def test_a_handful_of_readings_is_no_data(station, freq, length):
    record = station(np.zeros(length), freq)
    status = present_status(record, as_of=record.last_time)
    assert (status.level, status.condition) == (None, "too few readings")


def test_no_reading_at_all_is_too_short(station):
    with pytest.raises(TooShort, match="no displacement reading"):
        present_status(station(np.full(5, np.nan)))


def test_as_of_cuts_at_the_true_time_of_a_reading():
    time = pd.date_range("2020-01-25 10:00", periods=24, freq=pd.DateOffset(months=1))
    record = read_record(pd.Series(300.0 * (np.arange(24) == 23), time), unit="mm", sign=1)
    assert present_status(record, as_of="2021-12-20").time == time[-2]
    assert present_status(record, as_of="2021-12-25").level >= 1
