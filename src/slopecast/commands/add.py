"""`slopecast add`: from a monitoring file to sites in `params.yaml`."""

import argparse
import re
import sys
import unicodedata
from collections.abc import Callable, Container
from itertools import count
from pathlib import Path
from typing import Any

from slopecast.commands.flags import add_flags, given_keys
from slopecast.errors import SlopecastError, TooShort
from slopecast.files import write_whole
from slopecast.pipeline import exports
from slopecast.pipeline.exports import FILE_KEYS, Keys
from slopecast.pipeline.params_file import with_sites
from slopecast.pipeline.settings import NEEDED_KEYS, RESERVED_NAMES, SLUG
from slopecast.pipeline.splits import suited
from slopecast.pipeline.study import Study
from slopecast.reading import infer
from slopecast.records.io.sources import Sources
from slopecast.records.io.stations import stations
from slopecast.records.overview import outgrew_interval, sustained_movement
from slopecast.records.record import Record
from slopecast.records.site import DRIVERS, Site, each, setting
from slopecast.reporting.account import account

_NOT_A_NAME = re.compile(r"(?<![a-z0-9])(disp|displacement|mm|cm|m)(?![a-z0-9])", re.IGNORECASE)
SETTLED_MM = 50.0
"""A slope that has moved less may only be drifting, so its direction is not written down."""


def arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments: a flag for each site key."""
    parser.usage = "%(prog)s FILE [--rain FILE] [--level FILE] [--name NAME] [site keys]"
    parser.add_argument("file", help="displacement, as text or a workbook")
    parser.add_argument("--name", help="the site to make or update; by default from the file")
    add_flags(parser)


def run(namespace: argparse.Namespace) -> None:
    """Add the file and print what was understood."""
    text = add(name=namespace.name, **given_keys(namespace))
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def add(
    file: str | Path, *, name: str | None = None, study: Study | None = None, **keys: Any
) -> str:
    """Make or update a site for each station in `file`, and return an account of each.

    Everything is read and checked before the study changes.
    """
    study = study or Study.find()
    given = Site.given(file=file, **keys).model_dump(mode="json", exclude_unset=True)
    given = _with_files(given, lambda path: str(Path(path).expanduser().resolve()))
    existing = {
        slug: _with_files(site, lambda path: str(study.root.resolve() / path))
        for slug, site in study.params["sites"].items()
        if "file" in site
    }
    planned = _updates(existing, given, name) or _new_sites(given, name, study.params["sites"])
    joins: dict[str, list[str]] = {}
    sites, accounts = {}, []
    for slug, site in planned.items():
        try:
            record, inferred = infer(Site.checked(site))
            _check_use(record, site)
        except TooShort as error:
            if len(planned) == 1:
                raise
            sites[slug], joins[slug] = _written(site, {}, {}), []  # its reports will say why
            accounts.append(f"Site {slug} has too little to read yet: {error}")
            continue
        if "interval" not in given and outgrew_interval(record):
            raise SlopecastError(
                f"{given['file']}: the latest readings come more often than every "
                f"{inferred['interval']}, and most would be dropped; "
                f"choose with {setting('interval')}"
            )
        old, lists = existing.get(slug, {}), suited(record)
        lists = {name: needs for name, needs in lists.items() if not set(needs) <= set(old)}
        sites[slug], joins[slug] = _written(site, _lasting(inferred, record), lists), list(lists)
        runs = [*lists, *(name for name in NEEDED_KEYS if slug in study.params.get(name, ()))]
        heading = f"{'Updated' if old else 'Added'} site {slug}"
        accounts.append(account(heading, record, inferred, sites[slug], runs))
    _store(study, sites, joins)
    return "\n\n".join([*accounts, "The settings are in params.yaml. Next: dvc repro"])


def _with_files(keys: Keys, change: Callable[[str], str]) -> Keys:
    """The keys with each file's path changed."""
    changed = {key: list(dict.fromkeys(map(change, each(keys.get(key))))) for key in FILE_KEYS}
    return keys | {key: files if files[1:] else files[0] for key, files in changed.items() if files}


def _updates(existing: dict[str, Keys], given: Keys, name: str | None) -> dict[str, Keys]:
    """The sites of which the file is another export."""
    labels = {slug: keys.get("label", "") for slug, keys in existing.items()}
    named = [slug for slug in existing if name and (slug == _slug(name) or labels[slug] == name)]
    tried = named[:1] or [x for x in existing if not name or labels[x].startswith(f"{name} ")]
    found = {x: exports.updated(x, existing[x], given, named=bool(named)) for x in tried}
    return {x: keys for x, keys in found.items() if keys}


def _new_sites(given: Keys, name: str | None, taken: Container[str]) -> dict[str, Keys]:
    found = stations(Site.checked(given), Sources())
    whole = name or Path(given["file"]).stem
    sites: dict[str, Keys] = {}
    for station, selection in found.items():
        if len(found) == 1:
            label = given.get("label") or name or station or whole
            column = given.get("displacement_column", "") if _slug(whole) in taken else ""
            wish = name or station or f"{whole} {column}"
        else:
            label = f"{given.get('label') or name or ''} {station}".strip()
            wish = f"{name or ''} {_NOT_A_NAME.sub(' ', station)}"
        base = _slug(wish) or _slug(whole) or "site"
        slugs = (base if n == 1 else f"{base}-{n}" for n in count(1))
        slug = next(x for x in slugs if x not in taken and x not in sites)
        sites[slug] = given | selection | {"label": label}
    return sites


def _slug(text: str) -> str:
    """A name that a shell, DVC and any file system all leave alone; empty if there is none.

    >>> _slug("Åknes $(rm) 2"), _slug("101"), _slug("八字门")
    ('aknes-rm-2', 'site-101', '')
    """
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    slug = plain if SLUG.fullmatch(plain) else "-".join(re.findall("[a-z0-9]+", plain))
    slug = slug[:60].rstrip("-_")
    return f"site-{slug}" if slug[:1].isdigit() or slug in RESERVED_NAMES else slug


def _check_use(record: Record, site: Keys) -> None:
    """What reads without fault but cannot be what the user meant."""
    if record.displacement.count() < 2:
        raise TooShort(f"{each(site['file'])[-1]}: has one reading; a record needs two")
    for driver, column in DRIVERS.items():
        files = each(site.get(f"{driver}_file"))
        if files and column in record.readings and not record.readings[column].count():
            raise SlopecastError(
                f"{files[-1]}: has no {driver} for any whole interval from {record.time[0]} "
                f"to {record.time[-1]}"
            )
    for key in ("validation_from", "test_from", "train_until"):
        if key in site:
            record.moment(site[key])


def _lasting(inferred: Keys, record: Record) -> Keys:
    """What will hold for later exports too. Units are the file's to state each time."""
    left_out = ["unit", "rain_unit", "level_unit"]
    if sustained_movement(record) < SETTLED_MM:
        left_out += ["sign", "azimuth"]
    if inferred.get("rain_kind") == "amounts" and record.readings["rain_mm"].nunique() < 12:
        left_out += ["rain_kind"]  # too little rain yet to tell a counter by
    return {key: value for key, value in inferred.items() if key not in left_out}


def _written(site: Keys, inferred: Keys, lists: dict[str, Keys]) -> Keys:
    """The site's keys and everything inferred, in the order of the schema."""
    keys = {key: value for needs in lists.values() for key, value in needs.items()}
    keys |= inferred
    if time := keys.get("time_column"):
        keys["time_column"] = list(time) if time[1:] else time[0]
    keys |= site
    return {key: keys[key] for key in Site.model_fields if key in keys}


def _store(study: Study, sites: dict[str, Keys], joins: dict[str, list[str]]) -> None:
    root = study.root.resolve()
    places: dict[Path, Path] = {}

    def place(file: str) -> str:
        source = Path(file)
        if source not in places:
            places[source] = exports.place_for(source, root / "data" / "raw", set(places.values()))
        return places[source].relative_to(root).as_posix()

    path = root / "params.yaml"
    try:
        text = with_sites(path, {x: _with_files(keys, place) for x, keys in sites.items()}, joins)
        for source, target in places.items():
            exports.copy(source, target)
        write_whole(path, text)
    except OSError as error:
        raise SlopecastError(f"{error.filename}: cannot be written ({error.strerror})") from None
