"""Each maker's format, written here from a known truth."""

import io
from datetime import date, datetime, time

import numpy as np
import openpyxl
import pandas as pd
import pymap3d
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from slopecast import SlopecastError, read_record, read_records

DAYS = pd.date_range("2021-06-01", periods=10)
RAIN = np.array([0, 0, 3.2, 12.5, 0, 0, 0, 0.8, 0, 25.4])
SLOPE = pd.DataFrame({"displacement_mm": np.arange(10.0)}, DAYS)


def lines(*rows):
    return "\n".join(x for row in rows for x in ([row] if isinstance(row, str) else row)) + "\n"


def workbook(epoch=None, **sheets):
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name.removeprefix("_"))
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def solution(form, clock="date", days=range(10), floating=()):
    """A station that moves 3 mm east and 4 mm north a day, south of the equator."""
    rows = []
    for n in days:
        east, north = 0.003 * n + 0.3 * (n in floating), 0.004 * n
        place = pymap3d.enu2geodetic(east, north, 0, -0.52, 110.72, 200)
        latitude, longitude = (
            f"{'-' * int(x < 0)}{int(abs(x))} {int(abs(x) * 60 % 60)} {abs(x) * 3600 % 60:.6f}"
            for x in place[:2]
        )
        position = {
            "e-baseline(m) n-baseline(m) u-baseline(m)": f"{120 + east:.4f} {north - 340:.4f} 15",
            "x-ecef(m) y-ecef(m) z-ecef(m)": " ".join(map(str, pymap3d.geodetic2ecef(*place))),
            "latitude(deg) longitude(deg) height(m)": " ".join(map(str, place)),
            "latitude(d'\") longitude(d'\") height(m)": f"{latitude} {longitude} {place[2]}",
        }
        header = list(position)[form]
        week, day = divmod((DAYS[n] - pd.Timestamp("1980-01-06")).days, 7)
        stamp = f"{DAYS[n]:%Y/%m/%d %H:%M:%S}.000" if clock == "date" else f"{week} {day * 86400}.0"
        rows.append(f"{stamp} {position[header]} {2 if n in floating else 1} 14 0.003")
    return lines("% program : RTKPOST", "%", f"%  GPST   {header} Q ns sd(m)", rows)


@pytest.mark.parametrize("clock", ["date", "week"])
@pytest.mark.parametrize("form", range(4))
def test_rtklib_without_its_float_solutions(read, form, clock):
    record = read(solution(form, clock, floating=[4]))
    observed = record.observations
    assert observed.index.equals(DAYS.delete(4)) and record.repairs["kind"].tolist() == ["flagged"]
    assert observed.iloc[-1].tolist() == pytest.approx([45, 36, 27, 0], abs=0.1)


def test_rtklib_files_of_one_station_share_their_origin(tmp_path):
    files = [tmp_path / "a.pos", tmp_path / "b.pos"]
    for path, days in zip(files, (range(5), range(5, 10)), strict=True):
        path.write_text(solution(2, days=days))
    assert read_record(file=files).displacement.iloc[-1] == pytest.approx(45, abs=0.1)


def test_rtklib_with_only_float_solutions_is_refused(read):
    with pytest.raises(SlopecastError, match="no fixed solution"):
        read(solution(0, floating=range(10)))


JULIAN = 59366 + np.arange(10)
MOVING = {
    "tenv3": lines(
        "site YYMMMDD yyyy.yyyy __MJD week d reflon _e0(m) __east(m) ____n0(m) _north(m) u0 up",
        (
            f"ZZ01 21JUN{n + 1:02} 2021.4 {JULIAN[n]} 2160 2 10.0 {412 + (n > 4)} "
            f"{0.99 + 0.003 * n - (n > 4):.4f} 5100200 {0.004 * n:.4f} 850 0.5"
            for n in range(10)
        ),
    ),
    "MintPy": lines(
        "# time-series file = a.h5",
        "# unit: cm",
        (f"{x:%Y%m%d}\t{-n / 2}" for n, x in enumerate(DAYS)),
    ),
    "LiCSBAS": lines(
        "# x, y    : 43, 53",
        "# gap     : 20160104_20160116, 20170204_20170216",
        "# linear model: -3.643*t+4.254",
        (f"{x:%Y%m%d} {5 * n:7.2f}" for n, x in enumerate(DAYS)),
    ),
    "Julian dates": lines("MJD,disp_mm", (f"{JULIAN[n]},{5 * n}" for n in range(10))),
    "day of year": lines("year,doy,disp_mm", (f"2021,{152 + n},{5 * n}" for n in range(10))),
    "deltas": lines(
        "日期,ΔX(mm),ΔY(mm)", (f"{x.date()},{4 * n},{3 * n}" for n, x in enumerate(DAYS))
    ),
    "1904": workbook(
        CALENDAR_MAC_1904, a=[["Date", "disp_mm"], *([42886 + n, 5 * n] for n in range(10))]
    ),
}


@pytest.mark.parametrize("name", MOVING)
def test_formats_of_displacement(read, name):
    record = read(MOVING[name])
    assert record.time.equals(DAYS)
    np.testing.assert_allclose(record.displacement, 5 * np.arange(10), atol=0.01)


def test_hector_needs_its_unit_and_declares_its_offsets(read):
    rows = (f"{JULIAN[n]}.5 {0.005 * n + (n >= 6):.3f} 0.0" for n in range(10))
    text = lines("# sampling period 1.0", f"# offset {JULIAN[6]}.0", rows)
    with pytest.raises(SlopecastError, match="--unit"):
        read(text)
    record = read(text, unit="m")
    assert record.time.equals(DAYS) and record.displacement.iloc[-1] == pytest.approx(40)


@pytest.mark.parametrize(
    ("header", "prefix", "keys"),
    [
        ("pid,easting,northing", "", {}),
        ("ID,velocity,coherence", "D_", {}),
        ("name,x,y", "", {"unit": "mm"}),
    ],
)
def test_a_row_for_each_point(tmp_path, header, prefix, keys):
    dates = ",".join(DAYS.strftime(f"{prefix}%Y%m%d"))
    rows = (f"P{p},1.5,0.8," + ",".join(str(-p * n) for n in range(10)) for p in (2, 3))
    (tmp_path / "points.csv").write_text(lines(f"{header},{dates}", rows))
    records = read_records(tmp_path / "points.csv", **keys)
    assert {name: x.displacement.iloc[-1] for name, x in records.items()} == {"P2": 18, "P3": 27}
    assert records["P2"].time.equals(DAYS)


def test_a_noisy_point_is_not_taken_for_increments(read):
    dates = pd.date_range("2021", periods=30, freq="12D").strftime("%Y%m%d")
    spiky = ",".join("30" if n % 5 == 4 else "1" for n in range(30))
    assert read(lines(f"pid,{','.join(dates)}", f"P1,{spiky}"), sign=1).displacement.max() == 30


def test_columns_without_a_header_are_named_by_number(read):
    text = lines(f"{p};{p + 0.003 * n};{0.004 * n};{x}" for n, x in enumerate(DAYS) for p in (1, 2))
    with pytest.raises(SlopecastError, match=r"no header.*--displacement-column"):
        read(text)
    record = read(text, station_column=1, station=2, east_column=2, north_column=3, unit="m")
    assert record.displacement.iloc[-1] == pytest.approx(45, abs=0.01)


def yearly_sheet(year, zero=0):
    """From the December before, with October as a spreadsheet holds it."""
    months = [float(f"{year - 1}.12"), *(float(f"{year}.{n}") for n in range(1, 13))]
    moved = 100 + 10 * (12 * (year - 2021) + np.arange(13)) - zero
    return [
        ["测量时间", "点名:QQ1(滑坡中部)"],
        [None, "ΔX(mm)", "ΔY(mm)", "ΔF(mm)", "方向(°)"],
        *(
            [month, 0.8 * x, 0.6 * x, x, 37]
            for month, x in zip(months, moved.tolist(), strict=True)
        ),
        ["年变化量", 96, 72, 120, 0],
    ]


@pytest.mark.parametrize(
    "sheets",
    [
        {"_2021年": yearly_sheet(2021), "_2022年": yearly_sheet(2022)},
        {"_2022": yearly_sheet(2022), "_2021": yearly_sheet(2021)},
        {"_2021年": yearly_sheet(2021), "_2022年": yearly_sheet(2022, zero=220)},
    ],
    ids=["in order", "newest first", "zeroed each year"],
)
def test_a_sheet_for_each_year(read, sheets):
    record = read(workbook(**sheets))
    assert record.time.equals(pd.date_range("2020-12", "2022-12", freq="MS"))
    np.testing.assert_allclose(record.displacement, 100 + 10 * np.arange(25), atol=0.01)


def test_a_year_under_other_headers_is_not_passed_over(read):
    second = yearly_sheet(2022)
    second[1] = [None, "a", "b", "c", "d"]
    with pytest.raises(SlopecastError, match="--sheet"):
        read(workbook(_2021=yearly_sheet(2021), _2022=second))


def test_blocks_are_joined_only_if_they_are_years(read):
    def blocks(second_year):
        rows = ([date(2021, n, 1), n, date(second_year, n, 1), 12 + n] for n in range(1, 13))
        return workbook(a=[["time", "Displacement (mm)", "time", "Displacement"], *rows])

    assert read(blocks(2022)).displacement.tolist() == list(range(1, 25))
    with pytest.raises(SlopecastError, match="--time-column"):
        read(blocks(2021))


def test_midnight_in_a_workbooks_clock_column(read):
    clocks = [time(22), time(23), datetime(1900, 1, 1)]
    rows = ([date(2021, 3, 1), clock, n] for n, clock in enumerate(clocks))
    record = read(workbook(a=[["Date", "Time", "disp_mm"], *rows]))
    assert record.time.equals(pd.date_range("2021-03-01 22:00", periods=3, freq="h"))


def days(pattern, scale=1):
    """A row of text for each day."""
    return [pattern.format(day=x, rain=scale * mm) for x, mm in zip(DAYS, RAIN, strict=True)]


def with_fifth(rows, row):
    return [*rows[:4], row, *rows[5:]]


GHCN = "STATION,DATE,PRCP,PRCP_ATTRIBUTES"
POWER = ["-BEGIN HEADER-", "PRECTOTCORR  Precipitation Corrected (mm/day)", "-END HEADER-"]
RAINS = {  # in each, the fifth day is unknown
    "GHCN": lines(
        GHCN,
        with_fifth(
            days('XX000000001,{day:%F},{rain:.0f},",,E"', 10), 'XX000000001,2021-06-05,900,",G,E"'
        ),
    ),
    "GHCN by station": lines(
        with_fifth(
            days("XX000000001,{day:%Y%m%d},PRCP,{rain:.0f},,,E,", 10),
            "XX000000001,20210605,TMAX,215,,,E,",
        )
    ),
    "GHCN dly": lines(
        "XX000000001202106PRCP"
        + "".join(with_fifth(days("{rain:5.0f}  E", 10), "-9999   "))
        + "-9999   " * 21
    ),
    "GSOD code": lines(
        GHCN, with_fifth(days("725,{day:%F},{rain:.4f},G", 1 / 25.4), "725,2021-06-05,99.99,G")
    ),
    "GSOD flag": lines(
        GHCN, with_fifth(days("725,{day:%F},{rain:.4f},G", 1 / 25.4), "725,2021-06-05,0.00,I")
    ),
    "China": lines(
        "年,月,日,20-8时降水量(0.1mm),20-20时降水量(0.1mm)",
        with_fifth(days("{day:%Y,%m,%d},0,{rain:.0f}", 10), "2021,6,5,0,32766"),
    )
    .replace(",32\n", ",31032\n")
    .replace("01,0,0\n", "01,0,32700\n"),
    "China without a header": lines(
        with_fifth(
            days("57355 3102 11022 3340 {day:%Y %m %d} 0 {rain:.0f} {rain:.0f} 0 0 0", 10),
            "57355 3102 11022 3340 2021 6 5 32766 32766 32766 8 8 8",
        )
    ),
    "POWER": lines(
        POWER, "YEAR,MO,DY,PRECTOTCORR", with_fifth(days("{day:%Y,%m,%d},{rain}"), "2021,6,5,-999")
    ),
    "POWER by day of year": lines(
        POWER, "YEAR,DOY,PRECTOTCORR", with_fifth(days("{day:%Y,%j},{rain}"), "2021,156,-999")
    ),
    "Open-Meteo": lines(
        "latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation",
        "46.0,10.0,850.0,7200,Europe/Rome,CEST\n\ntime,rain_sum (mm),precipitation_sum (mm)",
        with_fifth(days("{day:%F},0,{rain}"), "2021-06-05,NaN,NaN"),
    ),
}


@pytest.mark.parametrize("name", RAINS)
def test_formats_of_rain(read, name):
    rain = read(SLOPE, rain_file=RAINS[name]).readings["rain_mm"]
    np.testing.assert_allclose(rain, with_fifth(RAIN, np.nan), atol=0.01)


def test_ghcn_with_decimals_may_be_inches_or_millimetres(read):
    with pytest.raises(SlopecastError, match="--rain-unit"):
        read(SLOPE, rain_file=lines(GHCN, days('XX000000001,{day:%F},{rain:.0f}.0,",,E"')))


def test_one_of_several_gauges_is_chosen(read):
    text = lines("station,date,rain_mm", days("A,{day:%F},{rain}"), days("B,{day:%F},{rain}", 2))
    with pytest.raises(SlopecastError, match="--rain-station"):
        read(SLOPE, rain_file=text)
    np.testing.assert_allclose(
        read(SLOPE, rain_file=text, rain_station="B").readings["rain_mm"], 2 * RAIN
    )


def test_rain_without_a_header_is_named_by_number(read):
    text = lines(days("{day:%Y%m%d} {rain}"))
    record = read(SLOPE, rain_file=text, rain_column=2, rain_unit="mm")
    np.testing.assert_array_equal(record.readings["rain_mm"], RAIN)


def test_blank_for_dry_is_asked_about(read):
    rain = pd.Series(RAIN, DAYS, name="rain_mm").replace(0, np.nan)
    with pytest.raises(SlopecastError, match="--rain-kind"):
        read(SLOPE, rain_file=rain)
    np.testing.assert_array_equal(
        read(SLOPE, rain_file=rain, rain_kind="events").readings["rain_mm"], RAIN
    )


@pytest.mark.parametrize("key", ["rain_file", "level_file"])
def test_a_file_that_yields_nothing_is_an_error(read, key):
    other_year = pd.DataFrame({"rain_mm": RAIN, "level_m": 150}, DAYS.shift(400))
    with pytest.raises(SlopecastError, match=f"{key}.csv: has no"):
        read(SLOPE, **{key: other_year})


TIPS = pd.to_datetime(
    [
        "2021-06-02 09:10",
        "2021-06-02 09:14",
        "2021-06-02 09:14",
        "2021-06-02 11:03",
        "2021-06-06 23:59",
        "2021-06-07 00:08",
    ]
)


@pytest.mark.parametrize("each_row", [np.full(6, 0.2), 0.2 * np.arange(1, 7)], ids=["tip", "total"])
def test_a_log_of_tips(read, each_row):
    log = pd.Series(each_row.round(1), TIPS, name="Rain (mm)")
    rain = read(SLOPE, rain_file=log).readings["rain_mm"]
    np.testing.assert_allclose(rain, [np.nan, 0.8, 0, 0, 0, 0.2, 0.2, *[np.nan] * 3])


def test_a_count_of_tips_needs_their_size(read):
    header = '"#","Date Time, GMT+01:00","Event, units (LGR S/N: 1, SEN S/N: 1)"'
    text = lines('"Plot Title: Q"', header, (f"{n},{x},{n}" for n, x in enumerate(TIPS, 1)))
    with pytest.raises(SlopecastError, match="--rain-tip-mm"):
        read(SLOPE, rain_file=text)
    assert read(SLOPE, rain_file=text, rain_tip_mm=0.5).readings["rain_mm"].sum() == 3


def test_a_loggers_daily_total_is_known_when_it_is_stamped(read, creep):
    head = [
        '"TOA5","a","CR1000"',
        '"TIMESTAMP","RECORD","Rain_Tot"',
        '"TS","RN","mm"',
        '"","","Tot"',
    ]
    table = lines(head, days('"{day}",1,{rain}'))
    record = read(creep(240, "h", start="2021-06-01"), rain_file=table)
    assert record.readings["rain_mm"].idxmax() == DAYS[-1]


@pytest.mark.parametrize(
    ("header", "suffix", "hours"),
    [
        ('"Date Time, GMT-06:00"', "", -6),
        ("Time (UTC+8)", "", 8),
        ("时间(北京时间)", "", 8),
        ("Time zone: CEST,\ntime", "", 2),
        ("time,tz_cd", ",PDT", -7),
        ("time", " BST", 1),
    ],
)
def test_a_stated_zone_is_honoured(read, header, suffix, hours):
    text = lines(f"{header},disp_mm", (f"2021-06-01 {n:02}:00{suffix},{n}" for n in range(5)))
    assert read(text).time[0] == DAYS[0] - pd.Timedelta(hours=hours)


@pytest.mark.parametrize(("header", "suffix"), [("time", " CST"), ("Time (CST)", "")])
def test_an_abbreviation_of_several_zones_is_asked_about(read, header, suffix):
    text = lines(f"{header},disp_mm", (f"2021-06-01 {n:02}:00{suffix},{n}" for n in range(8, 12)))
    with pytest.raises(SlopecastError, match=r"'CST'.*--time-zone"):
        read(text)
    assert read(text, time_zone="Asia/Shanghai").time[0] == DAYS[0]
