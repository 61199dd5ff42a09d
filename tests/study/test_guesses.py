"""Sites as format 1 wrote them keep their values across an upgrade."""

from contextlib import chdir

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML

from slopecast import read_record
from slopecast.study.upgrade.guesses import keep_readings

DAYS = pd.date_range("2021", periods=60, name="Date")
MOVED = 2.0 * np.arange(60)
RAIN = np.arange(60) * 37 % 53


@pytest.fixture
def upgraded(tmp_path):
    """Write files and one site's keys, upgrade, and return the readings and what was said."""

    def upgraded(files, **keys):
        for name, frame in files.items():
            frame.to_csv(tmp_path / name)
        YAML().dump({"sites": {"a": keys}}, tmp_path / "params.yaml")
        said = "\n".join(keep_readings(tmp_path))
        with chdir(tmp_path):
            site = YAML(typ="safe").load(tmp_path / "params.yaml")["sites"]["a"]
            return read_record(**site).readings, said

    return upgraded


def test_units_that_were_guessed_are_written_down(upgraded):
    table = pd.DataFrame({"Disp (mm)": MOVED, "Rain": RAIN, "Level": 150.0}, DAYS)
    readings, said = upgraded({"a.csv": table}, file="a.csv", rain_column="Rain")
    np.testing.assert_array_equal(readings, table)
    assert "rain_unit: mm, level_unit: m" in said


def test_successive_exports_keep_their_values_and_a_moved_zero_is_named(upgraded):
    table = pd.DataFrame({"Disp (mm)": MOVED}, DAYS)
    files = {"a.csv": table[:40], "b.csv": table[30:] + 500}
    readings, said = upgraded(files, file=list(files))
    np.testing.assert_array_equal(readings, pd.concat([table[:30], files["b.csv"]]))
    assert "DIFFERENT ZEROS" in said


def test_a_header_that_was_summed_still_is(upgraded):
    table = pd.DataFrame({"Daily displacement (mm)": 2.0}, DAYS)
    readings, said = upgraded({"a.csv": table}, file="a.csv")
    assert readings.iloc[-1, 0] == 120 and "is summed" in said


def test_daily_rain_beside_weekly_surveys_stays_an_amount(upgraded):
    table = pd.DataFrame({"Disp (mm)": MOVED, "Rain (mm/d)": RAIN}, DAYS)[::7]
    np.testing.assert_array_equal(upgraded({"a.csv": table}, file="a.csv")[0], table)


def test_a_misread_unit_is_corrected_and_named(upgraded):
    table = pd.DataFrame({"Disp (mm)": MOVED, "Rain (1/10 mm)": RAIN}, DAYS)
    readings, said = upgraded({"a.csv": table}, file="a.csv")
    assert readings["rain_mm"].sum() == pytest.approx(RAIN.sum() / 10) and "CHANGED" in said


def test_a_zone_that_was_ignored_is_honoured_and_named(upgraded):
    hours = pd.date_range("2021", periods=60, freq="h", name="Time (UTC+8)")
    readings, said = upgraded({"a.csv": pd.DataFrame({"Disp (mm)": MOVED}, hours)}, file="a.csv")
    assert readings.index[0] == pd.Timestamp("2020-12-31 16:00") and "CHANGED" in said


def test_a_site_that_cannot_be_read_is_named_and_left(tmp_path):
    (tmp_path / "params.yaml").write_text(text := "sites:\n  a: {file: gone.csv}  # mine\n")
    assert "site a CANNOT BE READ" in next(keep_readings(tmp_path))
    assert (tmp_path / "params.yaml").read_text() == text
