import numpy as np
import pandas as pd
import pytest

from slopecast import SlopecastError

HOURS = pd.date_range("2021-01-10 06:00", periods=200, freq="6h")
DAYS = pd.date_range("2021-01-10", periods=70)
MONTHS = pd.date_range("2007-01", periods=30, freq="MS")


def file(stamps, header="time"):
    return "\n".join([f"{header};disp_mm", *(f"{x};{n}" for n, x in enumerate(stamps)), ""])


@pytest.mark.parametrize(
    ("times", "header", "pattern"),
    [
        *(
            (HOURS, "time", pattern)
            for pattern in (
                "%Y-%m-%dT%H:%M:%SZ",
                "%Y/%m/%d %H:%M",
                "%d/%m/%Y %H:%M",
                "%m/%d/%Y %I:%M:%S %p",
                "%d.%m.%y %H:%M",
                "%d-%b-%Y %H:%M",
                "%b %d, %Y %I %p",
                "%a %b %d %H:%M:%S %Y",
                "%Y年%m月%d日 %H时%M分",
                "%Y年%m月%d日%H:%M",
                "%Y%m%d%H",
                "%Y%m%d%H%M%S",
                "%Y%m%dT%H%M%S",
                "%H:%M %d/%m/%Y",
            )
        ),
        (HOURS, "Date;Time", "%d/%m/%Y;%H:%M:%S"),
        (HOURS, "Date;Time", "%Y%m%d;%H%M"),
        (HOURS, "date;hour", "%Y-%m-%d;%H"),
        (HOURS, "日期;时间", "%Y-%m-%d;%H:%M"),
        (HOURS, "Year;Month;Day;Hour", "%Y;%m;%d;%H"),
        *(
            (DAYS, "date", x)
            for x in (
                "%Y%m%d",
                "%d %B %Y",
                "%y-%m-%d",
                "%m/%d/%y",
                "%Y.%m.%d",
                "%d-%b-%y",
                "%d%b%Y",
            )
        ),
        *(
            (MONTHS, "month", x)
            for x in ("%Y-%m", "%Y%m", "%b-%y", "%B %Y", "%m/%Y", "%Y.%m", "%m.%Y")
        ),
        (MONTHS, "年月", "%Y年%m月"),
        (MONTHS, "date", "%d.%m.%Y"),
        (MONTHS, "年;月", "%Y;%m"),
        (MONTHS, "year;month", "%Y;%b"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_usual_spellings(read, times, header, pattern):
    record = read(file([time.strftime(pattern) for time in times], header))
    assert record.time.equals(times) and record.time.freq == times.freq
    assert record.displacement.tolist() == list(range(len(times)))


def test_counted_times(read):
    serial = (HOURS - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)
    for counts in (serial, [int(time.timestamp()) for time in HOURS]):
        assert read(file(counts)).time.equals(HOURS)
    assert read(file((2021 + (DAYS.day_of_year - 0.5) / 365).round(4), "epoch")).time.equals(DAYS)


def test_elapsed_time_needs_a_unit_except_in_a_clean_file(read):
    record = read(file([0, 0.5, 1], "t (min)"), time_column="t (min)")
    assert record.elapsed and record.interval == pd.Timedelta(seconds=30)
    assert read("time,displacement_mm\n0,1\n1,2\n").time[-1] == pd.Timestamp(1, unit="s")
    with pytest.raises(SlopecastError, match="--time-unit"):
        read(file([1, 2, 3]))


def test_day_and_month_are_never_guessed(read):
    text = file(["01/02/2021", "01/03/2021", "01/04/2021"])
    with pytest.raises(SlopecastError, match="--date-order"):
        read(text)
    assert read(text, date_order="dmy").time[-1] == pd.Timestamp("2021-04-01")
    assert read(text, date_order="mdy").time[-1] == pd.Timestamp("2021-01-04")


@pytest.mark.parametrize("day", ["2021-03-27", "2021-10-30"])
@pytest.mark.parametrize("pattern", ["%Y-%m-%dT%H:%M%z", "%d.%m.%Y %H:%M %Z", "%Y-%m-%d %H:%M"])
def test_clock_changes(read, day, pattern):
    utc = pd.date_range(day, periods=60, freq="h")
    local = utc.tz_localize("UTC").tz_convert("Europe/Oslo").strftime(pattern)
    record = read(file(local), time_zone="Europe/Oslo" if pattern.endswith("M") else None)
    assert record.time.equals(utc) and record.displacement.tolist() == list(range(60))


def test_a_local_month_stays_that_month(read):
    assert read(file(MONTHS.strftime("%Y-%m-%dT00:00+08:00"))).time.equals(MONTHS)


def test_midnight_as_24(read):
    record = read(file(["2021-01-01 23:00", "2021-01-01 24:00", "2021-01-02 01:00"]))
    assert record.displacement["2021-01-02 00:00"] == 1


def test_one_bad_date_is_counted_and_many_are_refused(read):
    stamps = list(DAYS.strftime("%Y-%m-%d"))
    record = read(file([*stamps[:5], "2021-13-01", *stamps[6:]]))
    assert np.isnan(record.displacement.iloc[5]) and record.repairs["kind"].tolist() == ["undated"]
    with pytest.raises(SlopecastError, match="line 62: 'later'"):
        read(file(stamps[:60] + ["later"] * 10))


def test_dates_that_a_spreadsheet_half_converted_are_refused(read):
    with pytest.raises(SlopecastError, match="swapped"):
        read(file([day.strftime("%Y-%d-%m" if day.day <= 12 else "%d/%m/%Y") for day in DAYS]))
