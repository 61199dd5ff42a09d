"""`make field`: the same stages on the public records, in a second study that git ignores."""

import os
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from slopecast.datasets.public import DATA_VARIABLE, SOURCES, fetch
from slopecast.errors import SlopecastError
from slopecast.files import write_whole
from slopecast.pipeline.settings import NEEDED_KEYS
from slopecast.pipeline.study import FIELD_STUDY, Study
from slopecast.pipeline.template import FORMAT_FILE, LISTING_FILES, stock_files
from slopecast.study.init import init

FILE_KEYS = ("file", "rain_file")
SLOPES = {
    "bazimen": {"label": "Bazimen", "sites": ["bazimen-zg111", "bazimen-zg110"]},
    "stampa": {"label": "Stampa", "sites": ["stampa-block4a", "stampa-base"]},
    "salmon-falls": {
        "label": "Salmon Falls",
        "sites": ["salmon-blkm", "salmon-ntoe", "salmon-stoe", "salmon-base"],
    },
}
NOT_OURS_TO_SHARE = shutil.ignore_patterns("forecasts", "plots", ".gitignore")  # they list readings
CREDITS = """
## Credits

Others measured these records. Bazimen: Hubei Three Gorges Landslide National Field Observation and
Research Station. Cleveland Corral: Reid, Brien and LaHusen, U.S. Geological Survey. Mount Kaba-san:
Reid and Ochiai, U.S. Geological Survey. Stampa: from the Ci2Lab/xCKAN repository.
Salmon Falls: from the I-Lauer-Edu/SalmonFalls repository, with NOAA's weather.
Qili: Tianlong Wang, Zhejiang University, doi:10.5281/zenodo.21916040 (CC BY 4.0).
[The manual](../../docs/data.md) gives sources and terms. `make field` rebuilds this folder.
"""


def prepare(home: Study) -> Path:
    """Make or refresh the field study, with `home`'s code, notebooks and settings."""
    sites, stations = _public("public_sites.yaml"), _public("public_stations.yaml")
    every_site = sites | stations
    names = {keys[key] for keys in every_site.values() for key in FILE_KEYS if key in keys}
    sources = {name: path for name in sorted(names) if (path := _source(name))}
    sites = {name: keys for name, keys in sites.items() if keys["file"] in sources}
    folder = home.root / FIELD_STUDY
    if not folder.exists():
        init(folder, code=True)
    for part in ("src", "notebooks"):
        shutil.rmtree(folder / part, ignore_errors=True)
        shutil.copytree(home.root / part, folder / part)
    for name, content in stock_files((*LISTING_FILES, str(FORMAT_FILE))).items():
        write_whole(folder / name, content)
    shutil.copyfile(home.root / "dvc.yaml", folder / "dvc.yaml")
    for name, source in sources.items():
        shutil.copyfile(source, folder / "data" / "raw" / Path(name).name)
    for keys in every_site.values():
        keys.update({key: f"data/raw/{Path(keys[key]).name}" for key in FILE_KEYS if key in keys})
    listed: dict[str, Any] = {
        listing: [name for name, keys in sites.items() if needed[0] in keys]
        for listing, needed in NEEDED_KEYS.items()
    }
    at_hand = sites | stations
    slopes = {name: keys for name, keys in SLOPES.items() if set(keys["sites"]) <= set(at_hand)}
    own = {"sites": sites, "slopes": slopes, "stations": stations}
    YAML().dump(home.params | own | listed, folder / "params.yaml")
    return folder


def _public(name: str) -> dict[str, dict[str, Any]]:
    return YAML(typ="safe").load((files("slopecast.datasets") / name).read_text())


def _source(name: str) -> Path | None:
    """A public file. One that has no address is used only where the user has a copy."""
    if name in SOURCES:
        return fetch(name)
    path = Path(os.environ.get(DATA_VARIABLE, ""), name)
    if path.is_file():
        return path
    print(f"{name} has no public address and is not in {DATA_VARIABLE}, so its site is left out.")
    return None


def publish(folder: Path, home: Study) -> None:
    """Replace `reports/field` with the field study's notebooks, figures and scores."""
    shutil.rmtree(home.report("field"), ignore_errors=True)
    shutil.copytree(folder / "reports", home.report("field"), ignore=NOT_OURS_TO_SHARE)
    with (home.report("field") / "README.md").open("ab") as page:
        page.write(CREDITS.encode())


def main() -> None:
    """Prepare, run and publish."""
    try:
        home = Study.find()
        folder = prepare(home)
    except SlopecastError as error:
        raise SystemExit(f"slopecast: {error}") from None
    if failure := subprocess.call(["dvc", "repro"], cwd=folder):
        raise SystemExit(failure)
    publish(folder, home)


if __name__ == "__main__":
    main()
