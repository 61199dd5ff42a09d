import re
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from slopecast import read_record
from slopecast.commands.cli import main
from slopecast.commands.init import init
from slopecast.pipeline.study import Study

HOSTILE = """=八字门 "a" 'b' $(touch x) ${sites} <b>: #1"""


def slope(count=400, freq="D", step=2.0):
    moved = step * np.arange(count) + np.random.default_rng(0).normal(0, 0.5, count)
    times = pd.date_range("2020", periods=count, freq=freq, name="time")
    return pd.DataFrame({"displacement_mm": moved.round(2)}, times)


def rain(count=400):
    return (
        slope(count).rename(columns={"displacement_mm": "rain_mm"}).abs().mul(7919).mod(13).round()
    )


@pytest.fixture
def add(tmp_path, capsys):
    """In a new study, write a frame or text to a file beside it, add that, and return the print."""

    def add(content, *flags, name="export.csv", rain=None):
        if rain is not None:
            rain.to_csv(tmp_path / "rain.csv")
            flags += ("--rain", "../rain.csv")
        text = content if isinstance(content, str) else content.to_csv()
        (tmp_path / name).write_bytes(text.encode())
        main(["add", f"../{name}", *flags])
        return capsys.readouterr().out

    with chdir(init(tmp_path / "study")):
        yield add


def params():
    return Study.find().params


def readings(site="export"):
    return read_record(**params()["sites"][site]).readings


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_site_replaces_the_simulated_ones_and_comments_stay(add):
    comments = re.findall("#.*", Path("params.yaml").read_text())
    printed = add(-slope().drop(slope().index[50:60]), rain=rain())
    assert re.findall("#.*", Path("params.yaml").read_text()) == comments
    assert (
        list(params()["sites"])
        == params()["forecasting_sites"]
        == params()["warning_sites"]
        == ["export"]
    )
    site = params()["sites"]["export"]
    assert (site["sign"], site["interval"], site["rain_file"]) == (-1, "1 day", "data/raw/rain.csv")
    assert site["validation_from"] < site["test_from"]
    assert Path("data/raw/export.csv").read_bytes() == Path("../export.csv").read_bytes()
    for fact in (
        "'displacement_mm' in mm",
        "2020-01-01 to 2021-02-03",
        "longest is 10 days",
        "fall",
    ):
        assert fact in printed


@pytest.mark.parametrize(
    ("count", "freq", "forecasting", "window"),
    [(60, "MS", True, None), (20, "MS", False, None), (200, "D", False, 19), (600, "h", False, 48)],
)
def test_papers_suit_the_interval_and_length(add, count, freq, forecasting, window):
    add(slope(count, freq))
    assert bool(params()["forecasting_sites"]) == forecasting
    assert bool(params()["warning_sites"]) == bool(window)
    assert params()["sites"]["export"].get("window") == window


def test_the_direction_of_a_quiet_slope_is_left_open(add):
    assert "judged anew" in add(slope(step=0.02))
    moving = slope(500, step=0.02)
    moving.iloc[400:, 0] -= 5 * np.arange(100)
    add(moving)
    assert params()["sites"]["export"]["sign"] == -1


def test_each_station_becomes_a_site(add):
    wide = slope().assign(b=slope(step=3)).set_axis(["ZG1 (mm)", "ZG2 (mm)"], axis=1)
    add(wide[:300])
    assert add(wide).count("Updated") == 2
    assert [round(readings(x).iloc[-1, 0] / 399) for x in params()["sites"]] == [2, 3]
    assert list(params()["sites"]) == ["zg1", "zg2"]


@pytest.mark.parametrize(
    ("rows", "name", "flags"),
    [
        (slice(None), "export.csv", ()),
        (slice(None), "june.csv", ()),
        (slice(250, None), "export.csv", ()),
        (slice(300, None), "export.csv", ()),
        (slice(300, None), "june.csv", ("--name", "export")),
    ],
)
def test_a_newer_export_updates_the_site_and_loses_nothing(add, rows, name, flags):
    add(slope()[:300], "--exclude", "2020-02-01", "2020-02-02", rain=rain()[:300])
    first = params()["sites"]["export"]
    assert "Updated" in add(slope()[rows], *flags, name=name, rain=rain()[rows])
    assert list(params()["sites"]) == params()["forecasting_sites"] == ["export"]
    assert params()["sites"]["export"]["train_until"] == first["train_until"]
    expected = slope().join(rain())
    expected.loc["2020-02-01":"2020-02-02", "displacement_mm"] = np.nan
    pd.testing.assert_frame_equal(readings(), expected)


def test_a_name_that_makes_no_slug_still_finds_its_site(add):
    add(slope(), "--name", "八字门", name="导出.csv")
    assert "Updated site site: '八字门'" in add(slope(step=5), "--name", "八字门")


def test_adding_again_changes_nothing(add):
    add(slope(), rain=rain())
    before = snapshot()
    add(slope(), rain=rain())
    assert snapshot() == before


def test_another_slope_in_a_file_of_the_same_name_is_not_an_update(add):
    add(slope())
    with pytest.raises(SystemExit, match="--name export"):
        add(slope(step=5))
    add(slope(step=5), "--name", "toe")
    assert [round(readings(x).iloc[-1, 0] / 399) for x in ("export", "toe")] == [2, 5]


def test_flags_reach_the_site(add):
    flags = "--unit cm --offsets 2020-03-01 -3 --offsets 2020-04-01 --missing -888 --end 2020-12"
    add(slope().set_axis(["x"], axis=1), *flags.split(), "--rain-column", "none", "--sign", "1")
    site = params()["sites"]["export"]
    assert site["offsets"] == [["2020-03-01", -3], ["2020-04-01", None]]
    assert (site["missing"], site["rain_column"], len(readings())) == ([-888], False, 366)


def test_hostile_text_stays_text(add):
    column = f"{HOSTILE} (mm)"
    add(slope().set_axis([column], axis=1), "--label", HOSTILE, name="$x 滑坡.csv")
    site = params()["sites"]["x"]
    assert (site["label"], site["displacement_column"]) == (HOSTILE, column)
    assert len(readings("x")) == 400


@pytest.mark.parametrize(
    ("content", "flags", "gauge", "cause"),
    [
        ("", (), None, "export.csv: is empty"),
        (slope(1), (), None, "export.csv: has one reading"),
        (rain(), (), None, "export.csv: no column of displacement"),
        (slope(), (), rain().shift(999, "D"), "rain.csv: has no rain"),
        (slope(), (), slope(), "rain.csv: no column of rain"),
        (slope(), ("--window", "3"), None, "window"),
        (slope(), ("--test-from", "soon"), None, "not a date"),
    ],
)
def test_a_refusal_is_one_line_and_changes_nothing(add, content, flags, gauge, cause):
    before = snapshot()
    with pytest.raises(SystemExit, match=rf"\A.*{cause}.*\Z"):
        add(content, *flags, rain=gauge)
    assert snapshot() == before


def test_stations_with_too_few_readings_do_not_hold_up_the_others(add):
    def network(count):
        stations = {"a": slope(count), "b": slope(1), "c": slope(5) * np.nan}
        return pd.concat(stations, names=["station"])

    for count in (50, 60):
        printed = add(network(count))
        assert "Site b has too little" in printed and "Site c has too little" in printed
        sites = Study.find().params["sites"]
        assert list(sites) == ["a", "b", "c"]
        assert read_record(**sites["a"]).displacement.count() == count


def test_an_offset_does_not_settle_the_direction(add):
    readings = slope(440, step=0)
    readings.iloc[100:] += 60
    readings.iloc[400:, 0] -= 15 * np.arange(40)
    add(readings.iloc[:380])
    assert "sign" not in Study.find().params["sites"]["export"]
    add(readings)
    assert Study.find().params["sites"]["export"]["sign"] == -1


def test_readings_that_become_more_frequent_are_not_dropped_unasked(add):
    surveys = slope(36, "MS")
    daily = slope(28, step=20).set_axis(pd.date_range("2023", periods=28, name="time")) + 72
    add(surveys)
    with pytest.raises(SystemExit, match=r"more often than every 1 month.*--interval"):
        add(pd.concat([surveys, daily]))
    assert "merged 27" in add(pd.concat([surveys, daily]), "--interval", "1 month")
    assert "64 readings" in add(pd.concat([surveys, daily]), "--interval", "1 day")
