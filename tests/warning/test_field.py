"""The default method on the public records. They were in view while it was designed."""

from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest

from slopecast import read_record, warn


@pytest.fixture
def field(field_data, monkeypatch):
    """The benchmark's own module."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module("warning_field")


@pytest.mark.parametrize("azimuth", [0, 90, 180, 270])
def test_salmon_falls_base_is_calm_in_any_direction(field_data, azimuth):
    record = read_record(field_data / "salmon_falls" / "BASE.csv", azimuth=azimuth)
    level = warn(record, "2017-06-30")["level"][record.displacement.notna()]
    assert level.notna().mean() >= 0.9 and level.max() == 0


def test_stable_ground_is_quiet(field):
    assert field.stable_gnss()["a century"] <= 3
    insar = field.badui(every=40)
    assert insar["share in alarm"] < 0.01 and insar["readings at level 3"] == 0


@pytest.mark.parametrize("slug", ["bazimen-zg110", "bazimen-zg111"])
def test_every_surge_at_bazimen_has_an_alarm(field, slug):
    surges, alarms, _ = field.bazimen(slug).values()
    assert alarms == surges > 0


def test_tp07_has_an_alarm_in_its_first_month_of_movement(field):
    assert "2023-03" < str(field.first(field.levels("tp07")[1], 1)) < "2023-04"


def test_cleveland_corral(field):
    facts = field.cleveland()
    assert facts["first alarm of 2006"] <= pd.Timestamp("2006-03-01")
    assert facts["first alarm of 2011"] <= pd.Timestamp("2011-03-20")
    assert {days for name, days in facts.items() if "level 0" in name} == {0}
    toe = field.load("cleveland-e5c", start="2011-02-24", end="2011-04-24")
    assert field.present_status(toe, as_of=toe.last_time).level >= 2


def test_stampa(field):
    level = field.levels("stampa-block4a")[1]
    assert level["2022-04"].max() == 0
    assert (level["2022-11-05":"2022-11-07"] == 3).all()
    assert (level.dropna() == 3).mean() <= 0.12


@pytest.mark.parametrize(
    ("slug", "leads"), [("chambon", ["3D", "2D"]), ("kabasan", ["10min", "5min", "1min"])]
)
def test_a_real_failure_has_an_unbroken_level_3_and_a_range_that_holds(field, slug, leads):
    facts = field.before_failure(slug, {lead: pd.Timedelta(lead) for lead in leads})
    assert facts["first at level 3"] == facts["level 3 without a break from"]
    assert all(facts[f"range {lead} before"].endswith("holds") for lead in leads)
