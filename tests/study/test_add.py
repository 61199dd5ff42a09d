import os
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from slopecast import read_record
from slopecast.commands import add as add_command
from slopecast.commands.cli import main
from slopecast.pipeline.study import Study
from slopecast.study.init import init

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
    comments = [x for x in comments if "assumed" not in x]  # those go with the simulated sites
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
        (slope(), ("--offsets", "2030-01-01"), None, "outside the readings"),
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
        assert "Site b has too little" in printed and re.search(
            "Site c (has too|is absent)", printed
        )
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


def test_readings_that_become_more_frequent_are_all_kept(add):
    surveys = slope(36, "MS")
    daily = slope(28, step=20).set_axis(pd.date_range("2023", periods=28, name="time")) + 72
    add(surveys)
    assert "64 readings" in add(daily)
    assert len(record().observations) == 64


def record(site="export"):
    return read_record(**params()["sites"][site])


def assert_reads(expected, site="export", atol=1e-6):
    observed = record(site).observations["displacement_mm"]
    assert observed.index.equals(expected.index)
    np.testing.assert_allclose(observed, expected.squeeze(), atol=atol)


def headed(frame, *names):
    return frame.set_axis(names, axis=1)


WHOLE = slope()
WIDE = pd.DataFrame({f"P{n} displacement (mm)": n * WHOLE.squeeze() for n in (1, 2, 3)})
SECOND_EXPORTS = {
    "with a hole": (WHOLE[:300], (), WHOLE.drop(WHOLE.index[60:290]), ()),
    "from another zero": (WHOLE[:300], (), WHOLE[250:] + 500, ()),
    "from a slightly other zero": (WHOLE[:300], (), WHOLE[250:] - 4, ()),
    "with another column of times": (WHOLE[:300], (), WHOLE[300:].rename_axis("Timestamp"), ()),
    "in a stated unit": (
        headed(WHOLE[:300], "Disp"),
        ("--unit", "mm"),
        headed(WHOLE[300:] / 10, "Displacement (cm)"),
        (),
    ),
    "in a given unit": (
        headed(WHOLE[:300], "Disp"),
        ("--unit", "mm"),
        headed(WHOLE[300:] / 10, "Disp"),
        ("--unit", "cm"),
    ),
    "as increments": (WHOLE[:300], (), headed(WHOLE.diff()[300:], "Increment (mm)"), ()),
    "counting down": (-WHOLE[:300], (), WHOLE[300:], ("--sign", "1")),
    "in a zone": (WHOLE[:300], (), WHOLE[290:].tz_localize("Asia/Shanghai"), ()),
    "of earlier times": (WHOLE[200:], (), WHOLE[:200], ()),
}


@pytest.mark.parametrize("kind", SECOND_EXPORTS)
def test_a_second_export_neither_loses_nor_bends_history(add, kind):
    first, first_flags, second, flags = SECOND_EXPORTS[kind]
    add(first, *first_flags)
    assert ("zero shift" in add(second, *flags)) == ("zero" in kind)
    assert_reads(WHOLE)


def test_a_correction_stands(add):
    add(WHOLE)
    add(WHOLE[100:150] + 3)
    assert_reads(WHOLE.add(3 * WHOLE.index.isin(WHOLE.index[100:150]), axis=0))


def test_a_moved_zero_holds_for_the_export_after_it(add):
    for part in (WHOLE[:200], WHOLE[150:300] + 500, WHOLE[300:] + 500):
        add(part)
    assert_reads(WHOLE)


def test_a_step_between_two_exports_is_asked_about(add):
    add(WHOLE[:300])
    with pytest.raises(SystemExit, match=r"step of 50\d mm.*--offsets '2020-10-27'.*--same-zero"):
        add(WHOLE[300:] + 500)
    add(WHOLE[300:] + 500, "--offsets", "2020-10-27")
    assert record().displacement.iloc[-1] == pytest.approx(798, abs=4)


def test_a_real_step_between_two_exports_is_kept(add):
    add(WHOLE[:300])
    add(WHOLE[300:301] + 500)  # one reading may be the start of a slide, and must get through
    add(WHOLE[300:] + 500, "--same-zero")
    assert record().displacement.iloc[-1] == WHOLE.iloc[-1, 0] + 500


@pytest.mark.parametrize("start", [299, 295, 250, 300])
def test_an_undeclared_change_of_unit_is_never_joined(add, start):
    add(headed(WHOLE[:300], "Disp"), "--unit", "mm")
    for flags in ((), ("--name", "export")):
        with pytest.raises(SystemExit, match="unit"):
            add(headed(WHOLE[start:] / 10, "Disp"), *flags)


def test_replace_drops_the_earlier_files(add):
    add(WHOLE)
    add(slope(100, step=5), "--name", "export", "--replace")
    assert_reads(slope(100, step=5))


@pytest.mark.parametrize("seed", range(3))
def test_overlapping_pieces_in_any_order_give_the_whole_record(add, seed):
    rng = np.random.default_rng(seed)
    whole = pd.DataFrame(
        {"displacement_mm": rng.exponential(2, 400).cumsum().round(2)}, WHOLE.index
    )
    whole = whole.join(rain())
    cuts = [0, *np.sort(rng.choice(range(40, 380, 20), 3, replace=False)), 400]
    for piece in rng.permutation(4):
        rows = whole[cuts[piece] : cuts[piece + 1] + rng.integers(1, 30)]
        if rng.random() < 0.5:
            rows = headed(rows / [10, 1], "Movement (cm)", "Rain (mm)").rename_axis("Date")
        add(rows, name=f"export_2024-0{piece + 1}-01.csv")
    (site,) = params()["sites"]
    pd.testing.assert_frame_equal(readings(site), whole)


def test_a_new_station_is_added_and_an_absent_one_named(add):
    add(WIDE.iloc[:300, :2])
    printed = add(WIDE.iloc[250:, 1:])
    assert "Site p1 is absent" in printed and "Added site p3: 'P3'" in printed
    assert [len(readings(site)) for site in ("p1", "p2", "p3")] == [300, 400, 150]


def test_a_new_station_after_the_rain_has_ended_holds_up_nothing(add):
    add(WIDE.iloc[:300, :2], rain=rain()[:300])
    add(WIDE[300:])
    assert [list(readings(x))[1:] for x in ("p1", "p3")] == [["rain_mm"], []]


def test_a_new_station_is_found_beside_columns_that_were_named(add):
    table = headed(WIDE, "Crown", "Toe", "Flank")
    columns = ("--displacement-column", "Crown", "--displacement-column", "Toe")
    add(table.iloc[:300, :2], *columns, "--unit", "cm")
    add(table)
    assert list(params()["sites"]) == ["crown", "toe", "flank"]
    assert_reads(30 * WHOLE, "flank")


def test_a_station_that_was_passed_over_stays_so(add):
    add(WIDE[:300], "--station", "P2")
    assert "also holds 'P1', 'P3'" in add(WIDE)
    assert list(params()["sites"]) == ["p2"]
    add(WIDE, "--all")
    assert list(params()["sites"]) == ["p2", "p1", "p3"]


def test_a_second_station_joins_a_long_table_of_one(add):
    add(WHOLE[:300].assign(station="A"))
    add(pd.concat([WHOLE[300:].assign(station="A"), slope(step=9).assign(station="B")]))
    assert {x: keys["label"] for x, keys in params()["sites"].items()} == {"export": "A", "b": "B"}
    assert_reads(WHOLE)


def test_a_file_that_may_continue_a_site_is_asked_about(add):
    add(WHOLE[:300])
    with pytest.raises(SystemExit, match=r"may continue site export.*--update.*--no-update"):
        add(WHOLE[300:], name="download.csv")
    add(WHOLE[300:], "--update", name="download.csv")
    assert_reads(WHOLE)
    add(slope(step=5), name="toe.csv")
    add(slope(500)[400:], "--no-update", name="other.csv")
    assert list(params()["sites"]) == ["export", "toe", "other"]


def test_earlier_offsets_and_rain_outlast_an_export_with_its_own(add):
    add(WHOLE[:300].join(rain()), "--offsets", "2020-03-01", "0")
    gauge = headed(rain()[300:] / 25.4, "Precipitation (in)")
    add(WHOLE[300:], "--offsets", "2020-12-01", "0", rain=gauge)
    assert len(params()["sites"]["export"]["offsets"]) == 2
    pd.testing.assert_frame_equal(readings(), WHOLE.join(rain()))


def test_a_gauge_that_reports_less_often_keeps_its_rain(add):
    hourly = rain()[:300].resample("h").ffill().reindex(slope(7200, "h").index, method="ffill")
    hourly[hourly.index.hour != 6] = 0
    add(WHOLE[:300], rain=hourly)
    add(WHOLE[300:], rain=rain()[300:])
    pd.testing.assert_frame_equal(readings(), WHOLE.join(rain()))


def test_a_rain_counter_may_follow_amounts(add):
    add(WHOLE[:300], rain=rain()[:300])
    add(WHOLE[300:], rain=headed(rain()[299:].cumsum(), "Cumulative rain (mm)"))
    pd.testing.assert_frame_equal(readings(), WHOLE.join(rain()))


def test_many_points_are_taken_only_when_asked_for(add):
    dates = pd.date_range("2021", periods=5, freq="12D").strftime("%Y%m%d")
    points = pd.DataFrame(np.arange(255).reshape(51, 5), columns=dates).rename_axis("pid")
    with pytest.raises(SystemExit, match=r"51 points.*--station.*--all"):
        add(points)
    add(points, "--station", "7", "--station", "9")
    assert list(params()["sites"]) == ["site-7", "site-9"]
    assert readings("site-9")["displacement_mm"].tolist() == [45, 46, 47, 48, 49]


def test_an_add_that_another_overtakes_loses_no_site(add, tmp_path, monkeypatch):
    lock = add_command.FileLock

    def overtaken(path):
        monkeypatch.setattr(add_command, "FileLock", lock)
        add(slope(step=5), name="toe.csv")
        return lock(path)

    monkeypatch.setattr(add_command, "FileLock", overtaken)
    add(WHOLE)
    assert list(params()["sites"]) == ["toe", "export"]


def test_a_closed_pipe_is_no_fault(add, tmp_path):
    WHOLE.to_csv(tmp_path / "export.csv")
    reader, writer = os.pipe()
    os.close(reader)
    words = [sys.executable, "-m", "slopecast", "add", "../export.csv"]
    done = subprocess.run(words, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr, list(params()["sites"])) == (0, b"", ["export"])
