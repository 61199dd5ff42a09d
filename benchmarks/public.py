"""The public records by name, read from the folder that SLOPECAST_DATA names."""

import os
from importlib.resources import files
from pathlib import Path

from ruamel.yaml import YAML

from slopecast.reading import read_record
from slopecast.records.record import Record

LISTS = (
    files("slopecast.datasets") / "public_sites.yaml",
    files("slopecast.datasets") / "public_stations.yaml",
    Path(__file__).with_name("records.yaml"),
)
SITES = {
    slug: keys for path in LISTS for slug, keys in YAML(typ="safe").load(path.read_text()).items()
}


def load(slug: str, **keys: object) -> Record:
    """The record of one of `SITES`, with any further site keys."""
    folder = Path(os.environ["SLOPECAST_DATA"])
    paths = {key: str(folder / name) for key, name in SITES[slug].items() if key.endswith("file")}
    return read_record(**SITES[slug] | paths | keys)
