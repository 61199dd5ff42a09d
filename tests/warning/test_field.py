"""The default method on the public records. They were in view while it was designed."""

from importlib.resources import files

import pytest
from ruamel.yaml import YAML

from slopecast.reading import read_record
from slopecast.warning.events import event_scores
from slopecast.warning.failure import acceleration
from slopecast.warning.warn import warn

SITES = YAML(typ="safe").load((files("slopecast.datasets") / "public_sites.yaml").read_text())


@pytest.fixture
def run(field_data):
    def warned(slug):
        record = read_record(**SITES[slug] | {"file": str(field_data / SITES[slug]["file"])})
        return record, warn(record, SITES[slug]["train_until"])

    return warned


@pytest.mark.parametrize("azimuth", [0, 90, 180, 270])
def test_salmon_falls_base_is_calm_in_any_direction(field_data, azimuth):
    record = read_record(field_data / "salmon_falls" / "BASE.csv", azimuth=azimuth)
    level = warn(record, "2017-06-30")["level"][record.displacement.notna()]
    assert level.notna().mean() >= 0.9
    assert (level == 0).mean() >= 0.95
    assert level.max() < 2


def test_cleveland_corral(run):
    record, warnings = run("cleveland-e2b")
    assert (warnings["level"][["2006-03-07", "2011-03-24"]] >= 1).all(skipna=False)
    assert event_scores(record, {"default": warnings})["false_alarms"].item() <= 3


def test_stampa(run):
    level = run("stampa-block4a")[1]["level"].astype(float)
    assert (level["2022-04"] == 0).all()
    assert level["2022-07-01"] >= 1
    assert (level["2022-10-31":"2022-11-07"] == 3).all()
    assert (level.dropna() == 3).mean() < 0.25


def test_mount_kabasan(run):
    record, warnings = run("kabasan")
    level = warnings["level"].astype(float)
    assert (level[: record.moment(19_000)] == 0).all()
    assert (level[record.moment(23_000) :] == 3).all()
    for before in (600, 300, 60):
        found = acceleration(record.until(24_628 - before))
        assert found.earliest <= record.moment(24_628) <= found.latest
