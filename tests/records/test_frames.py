"""Frames as input, readings at their true times, and the record on disk."""

import numpy as np
import pandas as pd
import pytest

import slopecast
from slopecast import SlopecastError, read_record, read_records
from slopecast.records.io import sources
from slopecast.records.store import load_record, save_record


def assert_same(first, second):
    for name in ("readings", "observations", "repairs"):
        pd.testing.assert_frame_equal(getattr(first, name), getattr(second, name))
    assert (first.rain_interval, first.elapsed) == (second.rain_interval, second.elapsed)


@pytest.fixture
def troubled(creep):
    """Uneven times, out of order, with a code, a restart and rain."""
    frame = creep(120).assign(rain_mm=np.arange(120) * 7 % 11)
    frame.iloc[80:, 0] -= 160
    frame.iloc[30, 0] = -9999
    frame.index += pd.to_timedelta(np.arange(120) * 37 % 600, "min")
    return frame.sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    "form",
    [
        lambda frame: frame,
        lambda frame: frame.rename_axis("Date").reset_index(),
        lambda frame: frame.set_axis(frame.index.astype(str)),
        lambda frame: frame.set_axis(frame.index.as_unit("ns")).convert_dtypes(),
        lambda frame: frame.astype(str),
    ],
)
def test_a_frame_gives_the_record_of_its_file(read, troubled, form):
    given = form(troubled)
    untouched = given.copy()
    assert_same(read_record(given), read(troubled))
    pd.testing.assert_frame_equal(given, untouched)


@pytest.mark.parametrize("freq", ["h", "D"])
def test_a_frame_keeps_its_zone_across_a_clock_change(read, creep, freq):
    frame = creep(72, freq)
    frame.index = pd.date_range("2021-10-30", periods=72, freq=freq, tz="Europe/Oslo")
    assert_same(read_record(frame), read(frame))


def test_series_periods_and_durations(creep):
    moved = creep(24, "MS")["displacement_mm"]
    assert_same(read_record(moved.to_period()), read_record(moved))
    np.testing.assert_allclose(read_record(moved.rename(None), unit="cm").displacement, 10 * moved)
    with pytest.raises(SlopecastError, match=r"frame: the unit .* is not stated"):
        read_record(moved.rename(None))
    elapsed = read_record(moved.set_axis(pd.to_timedelta(range(24), "min")))
    assert elapsed.elapsed and elapsed.interval == pd.Timedelta(minutes=1)


def test_rain_may_be_a_frame_of_its_own(read, troubled):
    moved, rain = troubled["displacement_mm"], troubled["rain_mm"]
    assert_same(read_record(moved, rain_file=rain), read(moved, rain_file=rain))


@pytest.mark.parametrize("frame", [pd.DataFrame(), pd.Series([1.0, 2], name="displacement_mm")])
def test_a_frame_without_times_is_refused(frame):
    with pytest.raises(SlopecastError, match=r"is empty|no column of times"):
        read_record(frame)


def test_a_crisis_keeps_every_reading_at_its_own_time(creep):
    daily = creep(200, step=0)
    crisis = creep(20, "h", 15, start="2021-07-19 01:00")
    record = read_record(pd.concat([daily, crisis]))
    assert record.interval == pd.Timedelta(days=1)
    assert record.displacement.iloc[-1] == crisis["displacement_mm"].iloc[-1]
    expected = pd.concat([daily, crisis]).rename_axis("time")
    pd.testing.assert_frame_equal(record.observations, expected)
    assert record.until("2021-07-18").observations.index.equals(daily.index[:-1])


def test_components_are_kept_without_a_declared_offset(creep):
    along = creep(noise=0)["displacement_mm"]
    frame = pd.DataFrame({"north_mm": 0.6 * along, "east_mm": 0.8 * along, "up_mm": -along}) + 500
    frame.loc["2021-03-01":, "up_mm"] += 90
    observed = read_record(frame, offsets=["2021-03-01"]).observations
    assert list(observed) == ["displacement_mm", "north_mm", "east_mm", "up_mm"]
    assert observed.iloc[-1].tolist() == pytest.approx([396, 237.6, 316.8, -396], abs=0.01)


def test_every_survey_date_of_tp07_is_kept(field_data):
    path = field_data / "tp07" / "displacement.xlsx"
    sheet = pd.read_excel(path, engine="openpyxl")
    record = read_record(path, displacement_column=sheet.columns[1], unit="mm")
    assert set(record.observations.dropna().index) == set(sheet.iloc[:, 0])


@pytest.mark.parametrize("layout", ["wide", "long"])
def test_all_stations_come_from_one_pass(tmp_path, creep, monkeypatch, layout):
    wide = pd.DataFrame({f"P{n} (mm)": creep(step=n)["displacement_mm"] for n in (1, 2, 3)})
    long = wide.melt(ignore_index=False, var_name="station", value_name="displacement_mm")
    (wide if layout == "wide" else long).to_csv(tmp_path / "all.csv", index_label="time")
    opened, read_tables = [], sources.read_tables
    monkeypatch.setattr(sources, "read_tables", lambda *x: opened.append(x) or read_tables(*x))
    records = read_records(tmp_path / "all.csv")
    assert list(records) == list(wide) and len(opened) == 1
    for name, record in records.items():
        assert record.label == name
        assert_same(record, read_record(wide[name]))


def test_a_station_without_readings_is_named(creep):
    long = pd.concat([creep().assign(station="A"), (creep() * np.nan).assign(station="B")])
    with pytest.warns(UserWarning, match="station 'B' is left out"):
        assert list(read_records(long)) == ["A"]


@pytest.mark.parametrize("given", ["slope.csv", pd.DataFrame({"displacement_mm": [1.0]})])
@pytest.mark.parametrize(("name", "more"), [("forecast", []), ("backtest", [0]), ("warn", [0])])
def test_what_is_no_record_is_pointed_to_read_record(name, more, given):
    with pytest.raises(SlopecastError, match=rf"^{name} takes a record.*slopecast.read_record\("):
        getattr(slopecast, name)(given, *more)


@pytest.mark.parametrize("kind", ["zhongma", "baijiabao", "troubled", "seconds"])
def test_a_stored_record_comes_back_whole_and_in_the_same_bytes(tmp_path, troubled, kind):
    frames = {"troubled": troubled, "seconds": troubled.set_axis(pd.to_timedelta(range(120), "s"))}
    record = read_record(frames[kind]) if kind in frames else read_record(simulate=kind)
    save_record(record, tmp_path / "first")
    again = load_record(tmp_path / "first")
    assert_same(again, record)
    assert (again.label, again.simulated) == (record.label, record.simulated)
    save_record(again, tmp_path / "second")
    for path in (tmp_path / "first").iterdir():
        assert path.read_bytes() == (tmp_path / "second" / path.name).read_bytes()
