"""The public records, fetched on request by address and checksum."""

import csv
import os
from importlib.resources import files
from pathlib import Path

import pooch

from slopecast.errors import SlopecastError

DATA_VARIABLE = "SLOPECAST_DATA"
_LISTING = (files("slopecast.datasets") / "sources.csv").read_text().splitlines()
SOURCES = {row["file"]: row for row in csv.DictReader(_LISTING)}


def fetch(name: str) -> Path:
    """One of `SOURCES`, from the folder that SLOPECAST_DATA names or else the user's cache.

    It is downloaded if it is not there. A file that is there is checked, and never replaced.
    """
    source = SOURCES[name]
    path = Path(os.environ.get(DATA_VARIABLE) or pooch.os_cache("slopecast"), name)
    if not path.exists():
        try:
            pooch.retrieve(source["url"], source["sha256"], path.name, path.parent)
        except (OSError, ValueError):
            raise SlopecastError(
                f"{name} could not be downloaded. Save {source['url']} as {path}, "
                f"or set {DATA_VARIABLE} to a folder that holds {name}"
            ) from None
    elif pooch.file_hash(str(path)) != source["sha256"]:
        raise SlopecastError(f"{path} is not the published file; replace it with {source['url']}")
    return path
