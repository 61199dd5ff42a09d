import numpy as np
import pandas as pd
import pytest

from slopecast import SlopecastError
from slopecast.records.clean.interval import parse_interval, spell_interval


@pytest.mark.parametrize(
    "freq", ["100ms", "s", "10min", "90min", "h", "D", "7D", "12D", "MS", "3MS"]
)
def test_a_regular_record_with_holes_keeps_its_grid(read, creep, freq):
    frame = creep(freq=freq, count=120)
    frame.iloc[np.random.default_rng(1).choice(range(1, 119), 50, replace=False)] = np.nan
    for written in (frame, frame.dropna()):
        record = read(written)
        assert record.time.freq == frame.index.freq
        np.testing.assert_array_equal(record.displacement, frame["displacement_mm"])


def test_the_grid_keeps_the_readings_phase(read, creep):
    frame = creep(freq="6h", start="2021-01-01 02:30")
    assert read(frame).time.equals(frame.index)


def test_unsorted_and_repeated_rows(read, creep):
    frame = creep(20)
    record = read(pd.concat([frame.iloc[[3]] + 1, frame.sample(frac=1, random_state=0)]))
    np.testing.assert_array_equal(record.displacement, frame["displacement_mm"])
    assert set(record.repairs["kind"]) == {"unsorted", "duplicate"}


@pytest.mark.parametrize("days", [(0, 27), (-4, 4)])
def test_monthly_surveys_on_differing_days(read, creep, days):
    frame = creep(60, "MS", 20)
    late = np.r_[2, 1, np.random.default_rng(0).integers(*days, 58)]
    record = read(frame.set_axis(frame.index + pd.to_timedelta(late, "D")))
    assert record.time.equals(frame.index)
    np.testing.assert_array_equal(record.displacement, frame["displacement_mm"])


def test_jittered_readings_are_kept_and_never_filed_early(read, creep):
    frame = creep(500, "h", noise=0)
    frame.index += pd.to_timedelta(np.random.default_rng(0).integers(-200, 200, 500), "s")
    record = read(frame)
    known = record.displacement.dropna()
    delay = known.index - frame.index[(known / 2).astype(int)]
    assert record.interval == pd.Timedelta(hours=1) and len(known) >= 497
    assert delay.min() >= pd.Timedelta(0) and delay.max() < pd.Timedelta(minutes=65)


def test_a_coarser_interval_takes_the_last_reading(read, creep):
    record = read(creep(48, "h", 1, 0), interval="1 day")
    assert record.displacement.tolist() == [23, 47]
    assert record.repairs["kind"].tolist() == ["merged"] * 2


@pytest.mark.parametrize(
    ("stray", "key"), [("1970-01-01", "start"), ("2201-01-01", "end"), ("9999-01-01", "end")]
)
@pytest.mark.parametrize("freq", ["s", "h", "MS"])
def test_a_stray_time_is_named(read, creep, stray, key, freq):
    text = creep(60, freq).to_csv(index_label="time") + f"{stray},5\n"
    with pytest.raises(SlopecastError, match=f"slope.csv: the time {stray}.*--{key}"):
        read(text)
    assert len(read(text, start="2000", end="2100").time) == 60


def test_strays_at_both_ends(read, creep):
    with pytest.raises(SlopecastError, match="1970"):
        read(creep(60).to_csv(index_label="time") + "1970-01-01,5\n2071-01-01,5\n2022-01-01,5\n")


def test_an_interval_far_too_short_is_refused(read, creep):
    with pytest.raises(SlopecastError, match="--interval"):
        read(creep(), interval="1 second")


@pytest.mark.parametrize("text", ["0.5 seconds", "90 minutes", "1 hour", "12 days", "3 months"])
def test_intervals_round_trip(text):
    assert spell_interval(parse_interval(text)) == text


@pytest.mark.parametrize(
    "text", ["", "5", "0 days", "-1 h", "often", "36 hours", "1.5 months", "nan"]
)
def test_what_is_no_interval(text):
    with pytest.raises(SlopecastError, match="no interval"):
        parse_interval(text)
