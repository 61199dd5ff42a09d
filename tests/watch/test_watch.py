"""`slopecast status` and `slopecast report`, on a study of simulated daily stations."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from filelock import FileLock
from ruamel.yaml import YAML

from slopecast.commands.cli import main
from slopecast.errors import SlopecastError
from slopecast.pipeline.settings import Settings
from slopecast.pipeline.study import Study
from slopecast.pipeline.watch import reported_slope
from slopecast.reading import read_site
from slopecast.records.io.sources import Sources
from slopecast.records.site import Site
from slopecast.study.init import init

TODAY, DAY = pd.Timestamp.now().normalize(), pd.Timedelta(days=1)
DAYS = np.arange(200)
CALM = 0.0 * DAYS
CREEPING = 2.5 * (DAYS - 170).clip(0)
FAILING = 400 * np.log(45 / (205 - DAYS.clip(160)))
RAIN = np.random.default_rng(0).integers(-20, 15, len(DAYS)).clip(0)
TEXT = "=<b>白家包</b> & {{ 6 * 7 }} $(touch ran)"
SLOPECAST = str(Path(sys.executable).with_name("slopecast"))
RAIN_PLAN = [
    {"name": "Normal", "colour": "green"},
    {"name": "Watch", "rules": [{"movement_mm": 12, "within": "7 days"}], "action": "Inspect."},
    {"name": "Close", "rules": [{"rain_mm": 50, "within": "2 days"}], "action": TEXT},
]


def readings(ground, last=TODAY, rain=None, freq="D"):
    noise = np.random.default_rng(len(ground)).normal(0, 0.3, len(ground))
    times = pd.date_range(end=last, periods=len(ground), freq=freq, name="time")
    frame = pd.DataFrame({"displacement_mm": (ground + noise).round(2)}, times)
    return frame if rain is None else frame.assign(rain_mm=rain)


def write(stations, site_keys=None, **slope_keys):
    """Make these stations the study's one slope, `hill`."""
    for name, frame in stations.items():
        frame.to_csv(f"data/raw/{name}.csv")
    sites = {x: {"file": f"data/raw/{x}.csv", "label": x, "sign": 1} for x in stations}
    sites = {name: keys | (site_keys or {}).get(name, {}) for name, keys in sites.items()}
    params = {"sites": sites, "slopes": {"hill": {"sites": list(sites), **slope_keys}}}
    YAML().dump(params, Path("params.yaml"))


def log():
    return [json.loads(x) for x in Path("status/changes.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    return init(tmp_path_factory.mktemp("empty"))


@pytest.fixture
def status(empty, tmp_path, capfd):
    """In a new study, run the command, and return its exit code and its first slope."""

    def status(*flags):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main(["status", "--json", *flags])
        printed = capfd.readouterr().out
        return stop.value.code, json.loads(printed)["slopes"][0] if printed else None

    with chdir(shutil.copytree(empty, tmp_path / "study")):
        yield status


@pytest.mark.parametrize(
    ("second", "days_silent", "code", "headline"),
    [
        (CALM, 0, 0, "Level 0 at 2 of 2 stations"),
        (CREEPING, 0, 1, "Level 1 at 1 of 2 stations"),
        (FAILING, 0, 2, "Level 3 at 1 of 2 stations; 1 accelerating"),
        (CALM, 10, 3, "Level 0 at 1 of 2 stations; 1 silent"),
        (FAILING, 10, 2, "Level 3 at 1 of 2 stations; 1 silent"),
    ],
)
def test_the_exit_code_and_the_headline(status, second, days_silent, code, headline):
    write({"a": readings(CALM), "b": readings(second, TODAY - days_silent * DAY)})
    found, slope = status()
    assert (found, slope["headline"]) == (code, headline)
    assert f"<h2>{headline}</h2>" in Path("status/hill.html").read_text("utf-8")
    assert json.loads(Path("status/status.json").read_text("utf-8"))["exit_code"] == code


@pytest.mark.parametrize("flags", [["--as-of", "soon"], ["--wrong"], ["--as-of"]])
def test_an_error_is_unknown_and_never_an_alarm(status, flags):
    write({"a": readings(CALM)})
    assert status(*flags) == (3, None)


def test_a_broken_file_costs_only_its_station_and_a_lost_alarm_stands(status):
    write({"a": readings(CALM), "b": readings(FAILING)})
    Path("data/raw/a.csv").write_text("<html>502</html>")
    code, slope = status()
    assert (code, [x["level"] for x in slope["stations"]]) == (2, [3, None])
    Path("data/raw/b.csv").unlink()
    for _ in range(2):
        code, slope = status()
        assert (code, slope["level"], slope["stations"][0]["condition"]) == (2, 3, "cannot be read")


@pytest.mark.parametrize("kept", [slice(-3, None), slice(100)])
def test_an_alarm_stands_when_its_file_is_cut_short(status, kept):
    write({"a": readings(FAILING)})
    status()
    write({"a": readings(FAILING).iloc[kept]})
    for _ in range(2):
        code, slope = status()
        assert (code, slope["level"], slope["stations"][0]["last_level"]) == (2, 3, 3)


def test_an_alarm_stands_when_its_file_starts_afresh_until_a_visit_is_declared(status):
    write({"a": readings(FAILING, TODAY - 5 * DAY)})
    status()
    write({"a": readings(CALM[:12])})
    code, slope = status()
    assert code == 2 and "offsets" in slope["stations"][0]["reason"]
    write({"a": readings(CALM[:12])}, {"a": {"offsets": [f"{TODAY - 4 * DAY:%Y-%m-%d}"]}})
    assert status()[1]["level"] in (0, None)


def test_an_alarm_that_ended_between_two_runs_does_not_stand(status):
    whole = readings(
        np.r_[FAILING[:-20], FAILING[-21] + np.log1p(np.arange(90)) * 10], TODAY - 9 * DAY
    )
    write({"a": whole.iloc[:180]})
    assert status()[0] == 2
    write({"a": whole})
    code, slope = status()
    assert (code, slope["stations"][0]["last_level"]) == (3, 0)


def test_a_retired_site_is_listed_apart(status):
    ended = {"b": {"end": f"{TODAY - 10 * DAY:%F}"}}
    write({"a": readings(CALM), "b": readings(FAILING, TODAY - 10 * DAY)}, ended)
    code, slope = status()
    assert (code, [x["site"] for x in slope["retired"]]) == (0, ["b"])


@pytest.mark.parametrize(("second", "level"), [(CALM, 1), (FAILING, 3), (None, 3)])
def test_confirm_asks_for_two_but_never_gives_calm(status, second, level):
    other = readings(CALM, TODAY - 30 * DAY) if second is None else readings(second)
    write({"a": readings(FAILING), "b": other}, confirm=2)
    assert status()[1]["level"] == level


@pytest.mark.parametrize("row", [100, 175, 190])
def test_a_replay_equals_files_cut_at_that_time(status, row):
    whole = {"a": readings(FAILING, rain=RAIN), "b": readings(CREEPING)}
    whole["b"].iloc[175:] -= 500  # a restart, which only the next reading can show
    time = f"{whole['a'].index[row]:%F}"
    write(whole, action_plan=RAIN_PLAN)
    replayed = status("--as-of", time)
    write({name: frame.loc[:time] for name, frame in whole.items()}, action_plan=RAIN_PLAN)
    assert status("--as-of", time) == replayed
    assert not Path("status/changes.jsonl").exists()


@pytest.mark.parametrize("row", [60, 110, 190])
def test_a_replay_does_not_join_exports_by_later_readings(status, row):
    first, second = readings(CREEPING)[:150], readings(CREEPING)[100:] + 500  # a new zero
    second += np.linspace(0, 0.5, len(second))[:, None]
    time = f"{readings(CREEPING).index[row]:%F}"

    def replayed(exports):
        for number, frame in enumerate(exports):
            frame.to_csv(f"data/raw/{number}.csv")
        site = Site.given(file=[f"data/raw/{n}.csv" for n in range(len(exports))], sign=1)
        return read_site(site, Sources(), time).observations

    cut = [frame.loc[:time] for frame in (first, second) if len(frame.loc[:time])]
    pd.testing.assert_frame_equal(replayed([first, second]), replayed(cut))


def test_a_lost_alarm_stands_while_another_run_holds_the_lock(status, monkeypatch):
    write({"a": readings(FAILING)})
    status()
    Path("data/raw/a.csv").unlink()
    monkeypatch.setattr("slopecast.commands.status.WAIT_SECONDS", 0)
    with FileLock("status/.lock"):
        code, slope = status()
    assert (code, slope["level"]) == (2, 3)


def test_a_change_of_the_clocks_is_neither_silence_nor_movement(status):
    frame = readings(np.zeros(600), pd.Timestamp("2023-03-26 04:00", tz="Europe/Oslo"), freq="h")
    write({"a": frame.tz_localize(None)}, {"a": {"time_zone": "Europe/Oslo"}})
    code, slope = status("--as-of", "2023-03-26 03:30+02:00")
    assert (code, slope["stations"][0]["age_hours"]) == (0, 0.5)


def test_only_changes_are_logged_and_a_failed_hook_gets_them_again(status):
    hook = "cat >> taken.jsonl"
    write({"a": readings(CALM)}, label=TEXT)
    assert [status("--on-change", hook)[0] for _ in range(2)] == [0, 0]
    before = Path("status/changes.jsonl").read_bytes()
    write({"a": readings(FAILING)}, label=TEXT)
    assert status("--on-change", "exit 7")[0] == 2
    for _ in range(2):
        status("--on-change", hook)
    taken = [json.loads(line) for line in Path("taken.jsonl").read_text().splitlines()]
    assert taken == log()
    assert [(x["previous_level"], x["level"], x["label"]) for x in taken] == [
        (None, 0, TEXT),
        (0, 3, TEXT),
    ]
    assert Path("status/changes.jsonl").read_bytes().startswith(before)
    assert not Path("ran").exists()


def test_a_failed_hook_on_a_calm_slope_is_unknown(status):
    write({"a": readings(CALM)})
    assert status("--on-change", "exit 1")[0] == 3


def test_two_runs_at_once_under_a_bare_path_report_a_change_once(status):
    write({"a": readings(FAILING)})
    words = [SLOPECAST, "status", "--on-change", "cat >> taken.jsonl"]
    options = {"env": {"PATH": "/usr/bin:/bin"}, "stdout": subprocess.DEVNULL}
    runs = [subprocess.Popen(words, **options) for _ in range(2)]
    assert [run.wait() for run in runs] == [2, 2]
    assert len(log()) == len(Path("taken.jsonl").read_text().splitlines()) == 1


def test_a_closed_pipe_costs_neither_the_page_nor_the_exit_code(status):
    write({"a": readings(FAILING)})
    with subprocess.Popen([SLOPECAST, "status"], stdout=subprocess.PIPE) as run:
        run.stdout.close()
    assert run.returncode == 2
    assert "Level 3" in Path("status/hill.html").read_text("utf-8")


def test_a_calm_page_does_not_outlive_one_that_cannot_be_made(status, monkeypatch):
    write({"a": readings(CALM)})
    status()
    write({"a": readings(FAILING)})
    monkeypatch.setattr("slopecast.commands.status.slope_page", lambda *_: 1 / 0)
    assert status()[0] == 2
    assert not Path("status/hill.html").exists()


def test_a_killed_run_loses_no_change(status):
    write({"a": readings(FAILING)})
    killed = subprocess.run([SLOPECAST, "status", "--on-change", "kill -9 $PPID"], check=False)
    assert killed.returncode == -9
    with Path("status/changes.jsonl").open("a") as file:
        file.write('{"id": 2, "slo')
    write({"a": readings(CALM)})
    assert status("--on-change", "cat >> taken.jsonl")[0] == 0
    taken = Path("taken.jsonl").read_text().splitlines()
    assert [json.loads(line)["level"] for line in taken] == [3, 0]


@pytest.mark.parametrize(
    ("ground", "last_rain", "code", "name"),
    [
        (CALM, [24.9, 25], 0, "Normal"),
        (CALM, [25, 25], 2, "Close"),
        (CALM, [np.nan, 50], 2, "Close"),
        (CALM, [np.nan, 10], 3, "unknown"),
        (CALM, None, 3, "unknown"),
        (CREEPING, [0, 0], 1, "Watch"),
        (CREEPING, None, 1, "Watch or higher"),
    ],
)
def test_a_plan_applies_as_written_and_lacking_data_is_unknown(
    status, ground, last_rain, code, name
):
    rain = None if last_rain is None else np.r_[RAIN[:-2], last_rain]
    write({"a": readings(ground, rain=rain)}, action_plan=RAIN_PLAN)
    found, slope = status()
    assert (found, slope["plan_level"], log()[0]["plan_level"]) == (code, name, name)


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ({"drawdown_m_per_day": 0.5}, 2),
        ({"drawdown_m_per_day": 0.5, "within": "10 days"}, 0),
        ({"water_below_m": 158.5}, 2),
        ({"water_above_m": 158.6}, 0),
    ],
)
def test_rules_on_water(status, rule, code):
    frame = readings(CALM).assign(level_m=160 - 0.5 * (DAYS - 196).clip(0))
    write({"a": frame}, {"a": {"action_plan": [{"name": "Act", "rules": [rule]}]}})
    assert status()[0] == code


def test_rain_that_met_a_rule_still_counts_when_the_gauge_stops(status):
    rain = np.r_[RAIN[:-8] / 10, 100, np.full(7, np.nan)]
    write({"a": readings(CALM, pd.Timestamp.now().floor("h"), rain, "h")}, action_plan=RAIN_PLAN)
    assert status()[1]["plan_level"] == "Close"


def test_a_plan_and_a_report_see_a_station_drop(status):
    still = readings(CALM)["displacement_mm"]
    frame = pd.DataFrame({"north_mm": still, "east_mm": -still, "up_mm": still - 20 * CREEPING})
    write({"a": frame}, {"a": {"sign": None}}, action_plan=RAIN_PLAN[:2])
    assert status()[1]["plan_level"] == "Watch"
    first, future = (f"{TODAY + days * DAY:%Y-%m-%d}" for days in (-9, 30))
    main(["report", "--from", first, "--to", future, "--output", "period"])
    (row,) = pd.read_csv("period/hill-stations.csv").to_dict("records")
    assert row["up_mm"] == pytest.approx(-500, abs=2)
    assert sum(row[name] for name in row if name.startswith("days")) == pytest.approx(9.5, abs=0.6)
    assert row["availability_percent"] == pytest.approx(100)
    assert pd.to_datetime(pd.read_csv("period/hill-events.csv")["to"]).max() == TODAY


def test_a_report_gives_the_periods_known_figures_and_tries_a_draft_plan(status):
    frame = readings(CREEPING, pd.Timestamp("2024-07-18"), rain=np.where(DAYS == 180, 60.0, 1.0))
    write({"a": frame}, {"a": {"label": TEXT}})
    YAML().dump(RAIN_PLAN, Path("draft.yaml"))
    main(["report", "--from", "2024-06-01", "--to", "2024-06-30", "--plan", "draft.yaml"])
    folder = Path("periods/2024-06-01_2024-06-30")
    (row,) = pd.read_csv(folder / "hill-stations.csv").to_dict("records")
    moved = frame["displacement_mm"]
    assert row["movement_mm"] == pytest.approx(moved["2024-06-30"] - moved["2024-05-31"], abs=0.01)
    assert (row["rain_mm"], row["readings"], row["availability_percent"]) == (89, 30, 100)
    assert sum(row[name] for name in row if name.startswith("days")) == pytest.approx(30)
    assert row["days_at_level_0"] == pytest.approx(19, abs=2)
    assert row["station"] == f"'{TEXT}"
    events = pd.read_csv(folder / "hill-events.csv").set_index("level")
    assert events.loc["Close", ["from", "peak"]].tolist() == ["2024-06-29", 61]
    assert set(events.index) == {"level 1", "Watch", "Close"}
    assert "<b>" not in (folder / "hill.html").read_text("utf-8")


def test_the_page_needs_no_other_file_and_keeps_text_as_text(status):
    write({"a": readings(FAILING, rain=60.0)}, {"a": {"label": TEXT}}, action_plan=RAIN_PLAN)
    status()
    page = Path("status/hill.html").read_text("utf-8")
    assert "<strong>=&lt;b&gt;白家包&lt;/b&gt; &amp; {{ 6 * 7 }} $(touch ran)</strong>" in page
    assert not re.search("<b>|src=|href|<script", page)
    parts = ["Level 3", "Action plan: Close", "Velocity (", "Inverse", "Rain (", "Forecast ("]
    assert sorted(parts, key=page.index) == parts


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
@pytest.mark.parametrize("width", [360, 794])
def test_the_page_fits_a_phone_and_a4(status, width, tmp_path):
    stations = {"a": readings(CALM), "b": readings(FAILING, rain=9.0), "c": readings(CALM, "2020")}
    write(stations, action_plan=RAIN_PLAN)
    status()
    measure = "document.body.textContent = this.contentDocument.documentElement.scrollWidth"
    frame = Path("status/frame.html").resolve()
    frame.write_text(f'<iframe src="hill.html" width={width} onload="{measure}"></iframe>')
    flags = ["--headless", "--no-sandbox", "--hide-scrollbars", "--allow-file-access-from-files"]
    flags += ["--disable-background-networking", f"--user-data-dir={tmp_path / 'browser'}"]
    words = ["chromium", *flags, "--dump-dom", frame.as_uri()]
    shown = subprocess.run(words, capture_output=True, text=True, timeout=120)
    assert f"<body>{width}" in shown.stdout


def test_a_slopes_report_marks_a_station_that_stops_before_the_others(status):
    write({"a": readings(CALM, "2020-06-30"), "b": readings(CALM, "2020-05-31")})
    slope = reported_slope(Path.cwd(), Study.find().settings, "hill")
    assert [(x.name, x.level) for x in slope.stations] == [("b", None), ("a", 0)]


def test_today_is_refused_in_the_settings():
    with pytest.raises(SlopecastError, match="run `slopecast status`"):
        Settings.checked({"sites": {"a": {"simulate": "zhongma"}}, "outlook": {"as_of": "today"}})


@pytest.mark.parametrize(("count", "section"), [(3, "sites"), (11, "stations")])
def test_add_groups_a_files_stations_and_a_later_one_joins_them(status, count, section):
    moved = readings(CREEPING)["displacement_mm"]
    table = pd.DataFrame(
        {f"P{n} displacement (mm)": moved * (1 + n / 50) for n in range(count + 1)}
    )
    for export in (table.iloc[:190, :count], table):
        export.to_csv("../North cut.csv")
        main(["add", "../North cut.csv"])
    params = Study.find().params
    assert len(params[section]) == count + 1
    assert params["slopes"] == {"north-cut": {"label": "North cut", "sites": list(params[section])}}
    assert "# Which sites run paper 1" in Path("params.yaml").read_text()
    assert status()[1]["headline"] == f"Level 1 at {count + 1} of {count + 1} stations"
