import re
import runpy
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from slopecast import SlopecastError, read_record
from slopecast.datasets.stand_ins import gnss_slope, reservoir_slope
from slopecast.reading import infer
from slopecast.records.repairs import KINDS
from slopecast.records.site import Site

PUBLIC = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "public.py"))


@pytest.mark.parametrize(
    "simulated", [reservoir_slope(), gnss_slope(end="2020-03-01")], ids=["monthly", "hourly"]
)
def test_a_clean_file_reads_back_exactly(read, simulated):
    pd.testing.assert_frame_equal(read(simulated.readings).readings, simulated.readings)


def test_a_simulated_site_honours_label_and_span():
    record = read_record(simulate="shangmao", label="S", start="2022-01", end="2022-02")
    assert (record.label, len(record.time), len(record.true_velocity)) == ("S", 59 * 24, 59 * 24)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"colour": 1}, "colour: unknown"),
        ({"simulate": "zhongma"}, "either"),
        ({"start": "2030"}, "no readings between"),
        ({"start": "yesterday"}, "not a date"),
        ({"exclude": [["2021-03", "2021-01"]]}, "ends before"),
        ({"exclude": [["2020", "2030"]]}, "leaves no readings"),
        ({"time_zone": "Mars"}, "no zone"),
        ({"rain_column": "wet"}, "no column 'wet'"),
        ({"north_column": "displacement_mm"}, "east_column"),
        ({"plunge": 20}, "plunge needs"),
    ],
)
def test_faulty_keys(read, creep, keys, cause):
    with pytest.raises(SlopecastError, match=cause):
        read(creep(), **keys)


def test_paths_and_dates_may_be_objects(read, creep):
    record = read(creep(), end=date(2021, 1, 9), offsets={pd.Timestamp("2021-01-05"): 100})
    assert len(record.time) == 9 and record.repairs["size"].tolist() == [100]


def test_the_manual_lists_every_key_and_repair():
    manual = (Path(__file__).parents[2] / "docs" / "files.md").read_text("utf-8")
    assert [key for key in Site.model_fields if f"`{key}`" not in manual] == []
    assert [kind for kind in KINDS if not re.search(rf"[|,] {kind}\b", manual)] == []


def test_successive_exports_join(tmp_path, creep):
    frame, files = creep(), [tmp_path / "old.csv", tmp_path / "new.csv"]
    (frame[:120] + 0.5).to_csv(files[0], index_label="time")
    frame[100:].to_csv(files[1], index_label="time")
    difference = read_record(file=files).displacement - frame["displacement_mm"]
    np.testing.assert_allclose(difference, np.repeat([0.5, 0], 100), atol=1e-9)


def troubled(seed, freq, jitter):
    """Restarts, dropouts, spikes, codes, a rain counter, lost rows and late readings."""
    rng, count = np.random.default_rng(seed), 240
    moved = np.cumsum(rng.exponential(3, count)) + rng.normal(0, 0.5, count)
    for row in rng.integers(60, count, 2):
        moved[row:] -= moved[row]
    for row in rng.integers(60, count, 6):
        moved[row : row + rng.integers(1, 5)] = rng.choice(
            [0, -9999, moved[row] - 90, moved[row] + 90]
        )
    rain = pd.Series(rng.exponential(5, count) * (rng.random(count) < 0.5))
    counter = rain.groupby(np.arange(count) // 100).cumsum().to_numpy()
    times = pd.date_range("2001", periods=count, freq=freq)
    times += pd.to_timedelta(rng.integers(-jitter, jitter + 1, count), "s")
    columns = {"displacement_mm": -moved, "rain_mm": counter, "level_m": rng.normal(150, 3, count)}
    return pd.DataFrame(columns, times).round(2)[rng.random(count) > 0.1]


@pytest.mark.parametrize("written_down", [True, False])
@pytest.mark.parametrize(("freq", "jitter"), [("h", 0), ("h", 300), ("D", 0), ("MS", 0)])
@pytest.mark.parametrize("seed", range(2))
def test_the_future_never_changes_the_past(read, tmp_path, seed, freq, jitter, written_down):
    frame = troubled(seed, freq, jitter)
    whole = read(frame).readings
    keys = infer(Site.given(file=tmp_path / "slope.csv"))[1] if written_down else {}
    rng = np.random.default_rng(seed)
    for cut in whole.index[rng.integers(8 if written_down else 60, len(whole), 4)]:
        changed = frame.copy()
        changed[frame.index > cut] = rng.uniform(0, 900, (sum(frame.index > cut), 3)).cumsum(axis=0)
        for other in (frame[:cut], changed):
            again = read(other, **keys).readings.reindex(whole.index)
            pd.testing.assert_frame_equal(again[:cut], whole[:cut], check_exact=True)


@pytest.mark.parametrize("slug", PUBLIC["SITES"])
def test_every_public_series_loads(field_data, slug):
    record = PUBLIC["load"](slug)
    assert record.displacement.count() > (0.15 if slug == "tp07" else 0.5) * len(record.time)
    assert record.displacement.dropna().diff().min() > -50
    has_gauge = "rain_column" in PUBLIC["SITES"][slug]
    assert not has_gauge or record.readings["rain_mm"].count() > 0.75 * len(record.time)


def test_the_public_series_without_a_site(field_data):
    for path in sorted(field_data.glob("stable_gnss/*_0.mom")):
        assert read_record(path, unit="mm").displacement.count() > 2000
    point = read_record(field_data / "badui" / "ascending.csv", station=1619)
    assert len(point.observations) == 105
    with pytest.raises(SlopecastError, match="--displacement-column"):
        read_record(field_data / "qili" / "qili.xlsx")
    assert PUBLIC["load"]("qili").displacement.iloc[-1] == 71.26


def test_cleveland_water_years(field_data):
    years = PUBLIC["load"]("cleveland-e2b").displacement.resample("YE-SEP").last().diff() / 10
    assert years[years.index.year.isin([2005, 2006, 2011])].tolist() == pytest.approx(
        [216, 235, 150], abs=0.5
    )


@pytest.mark.parametrize(("slug", "onset"), [("kabasan", 19000), ("stampa-block4a", "2022-06-01")])
def test_real_accelerations_are_untouched(field_data, slug, onset):
    record = PUBLIC["load"](slug)
    late = record.repairs[record.repairs["time"] >= record.moment(onset)]
    assert set(late["kind"]) <= {"excluded"} and not record.breaks.any()
