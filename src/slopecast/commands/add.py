"""`slopecast add`: from a monitoring file to sites in `params.yaml`."""

import argparse
from pathlib import Path
from typing import Any

from filelock import FileLock

from slopecast.commands.flags import add_flags, given_keys
from slopecast.commands.printing import say
from slopecast.errors import SlopecastError, TooShort
from slopecast.files import write_whole
from slopecast.pipeline.settings import NEEDED_KEYS
from slopecast.pipeline.study import Study
from slopecast.reading import infer
from slopecast.records.io.sources import Sources
from slopecast.records.io.stations import CHOOSING_KEYS, choices
from slopecast.records.io.table import listing
from slopecast.records.overview import sustained_movement
from slopecast.records.record import Record
from slopecast.records.site import DRIVERS, KEYS_OF_A_FILE, Site, each, setting
from slopecast.reporting.account import account
from slopecast.study import raw_files
from slopecast.study.file_keys import UNIT_KEYS, Keys, plain, with_paths, without
from slopecast.study.grouping import Grouping, grouping
from slopecast.study.matching import Plan, Request, plan
from slopecast.study.params_file import with_sites
from slopecast.study.splits import suited

SETTLED_MM = 50.0
"""A slope that has moved less may only be drifting, so its direction is not written down."""
FEWEST_RAIN_VALUES = 12
"""With fewer distinct values a counter cannot be told from amounts, so the kind is left open."""
LOCK = Path(".dvc", "tmp", "slopecast-add.lock")
"""In DVC's scratch folder, which git ignores."""


def arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments: a flag for each site key."""
    parser.usage = "%(prog)s FILE [--rain FILE] [--level FILE] [--name NAME] [site keys]"
    parser.add_argument("file", help="displacement, as text or a workbook")
    parser.add_argument("--name", help="the site to make or update; by default from the file")
    parser.add_argument(
        "--update",
        action=argparse.BooleanOptionalAction,
        help="whether the file continues the sites of its stations, where that is in doubt",
    )
    parser.add_argument("--replace", action="store_true", help="drop the site's earlier files")
    parser.add_argument("--all", action="store_true", help="make a site of every station or point")
    add_flags(parser)


def run(namespace: argparse.Namespace) -> None:
    """Add the file and print what was understood."""
    text = add(
        name=namespace.name,
        update=namespace.update,
        replace=namespace.replace,
        every_station=namespace.all,
        **given_keys(namespace),
    )
    say(text)


def add(
    file: str | Path,
    *,
    name: str | None = None,
    study: Study | None = None,
    update: bool | None = None,
    replace: bool = False,
    every_station: bool = False,
    **keys: Any,
) -> str:
    """Make or update a site for each station in `file`, and return an account of each.

    Everything is read and checked before the study changes. It changes under a lock.
    """
    root = (study or Study.find()).root.resolve()
    given = Site.given(file=file, **without(keys, *CHOOSING_KEYS))
    given_here = with_paths(
        given.model_dump(mode="json", exclude_unset=True),
        lambda path: str(Path(path).expanduser().resolve()),
    )
    request = Request(given_here, choices(keys), name, update, replace, every_station)
    state = _state(root)
    sites, joins, group, text = _prepared(request, Study(root))
    try:
        with FileLock(root / LOCK):
            if _state(root) != state:  # another `add` came first
                sites, joins, group, text = _prepared(request, Study(root))
            _store(root, sites, joins, group)
    except OSError as error:
        raise SlopecastError(f"{error.filename}: cannot be written ({error.strerror})") from None
    return text


def _state(root: Path) -> tuple[bytes, dict[str, int]]:
    """What any `add` changes: the settings, or the size of a copy."""
    copies = (path for path in root.glob("data/raw/*") if path.suffix != ".part" and path.exists())
    return (root / "params.yaml").read_bytes(), {x.name: x.stat().st_size for x in copies}


def _prepared(
    request: Request, study: Study
) -> tuple[dict[str, Keys], dict[str, list[str]], Grouping | None, str]:
    """The sites to write, the lists and the slope that they join, and the account of it all."""
    sources, settings = Sources(), study.settings
    existing = {
        slug: with_paths(site, lambda path: str(study.root / path))
        for slug, site in (study.params["sites"] | study.params.get("stations", {})).items()
        if "file" in site
    }
    planned = plan(request, existing, {*settings.every_site, *settings.slopes}, sources)
    label = request.given.get("label") or request.name or Path(request.given["file"]).stem
    group = grouping(settings, [*planned.absent, *planned.sites], label)
    without_stages = {*settings.stations, *(group.without_stages if group else ())}
    joins: dict[str, list[str]] = {}
    sites, accounts = {}, []
    for slug, site in planned.sites.items():
        try:
            if slug not in existing:
                site = _without_silent_drivers(site, request.given, sources)
            record, inferred = infer(Site.checked(site), sources)
            # A station that joins others may begin after the step that is declared for them.
            joins_others = slug not in existing and bool(existing.keys() & planned.sites)
            _check_use(record, site, {} if joins_others else request.given)
        except TooShort as error:
            if len(planned.sites) == 1 and not existing.keys() & planned.absent:
                raise
            sites[slug], joins[slug] = _written(site, {}, {}), []  # its reports will say why
            accounts.append(f"Site {slug} has too little to read yet: {error}")
            continue
        old = existing.get(slug, {})
        lists = {} if slug in without_stages else suited(record)
        lists = {name: needs for name, needs in lists.items() if not set(needs) <= set(old)}
        sites[slug] = _written(site, _lasting(inferred, record, site), lists)
        joins[slug] = list(lists)
        runs = [*lists, *(name for name in NEEDED_KEYS if slug in study.params.get(name, ()))]
        heading = f"{'Updated' if old else 'Added'} site {slug}"
        accounts.append(account(heading, record, inferred, sites[slug], runs))
    closing = "The settings are in params.yaml. Next: dvc repro"
    if group:
        accounts.append(_slope_account(group))
    return sites, joins, group, "\n\n".join([*accounts, *_left_alone(planned), closing])


def _slope_account(group: Grouping) -> str:
    text = f"The slope {group.slope} now holds {listing(list(group.joining))}."
    if group.without_stages:
        text += " They share its report; only those under `sites` get reports of their own."
    return text


def _without_silent_drivers(site: Keys, given: Keys, sources: Sources) -> Keys:
    """A new station may begin after its neighbours' files of rain or level have ended."""
    borrowed = [x for x in DRIVERS if f"{x}_file" in site and f"{x}_file" not in given]
    if borrowed:
        try:
            infer(Site.checked(site), sources)
        except SlopecastError:
            return {key: x for key, x in site.items() if key.partition("_")[0] not in borrowed}
    return site


def _left_alone(planned: Plan) -> list[str]:
    lines = [
        f"Site {slug} is absent from this file, and keeps the readings that it has."
        for slug in planned.absent
    ]
    if planned.not_taken:
        lines.append(
            f"The file also holds {listing(planned.not_taken)}, which no site reads; "
            "add them with --station or --displacement-column, or with --all."
        )
    return lines


def _check_use(record: Record, site: Keys, given: Keys) -> None:
    """What reads without fault but cannot be what the user meant."""
    file = each(site["file"])[-1]
    if record.displacement.count() < 2:
        raise TooShort(f"{file}: has one reading; a record needs two")
    first, last = record.entries.index[[0, -1]]
    for time, _ in given.get("offsets", ()):
        if not first < record.moment(time) <= last:
            raise SlopecastError(
                f"{file}: {setting('offsets')} {time} lies outside the readings, "
                f"which run from {first} to {last}"
            )
    for key in ("validation_from", "test_from", "train_until"):
        if key in site:
            record.moment(site[key])


def _lasting(inferred: Keys, record: Record, site: Keys) -> Keys:
    """What will hold for later exports too. Where files are joined, each has its keys already."""
    left_out = list(UNIT_KEYS)
    for file_key, own_keys in KEYS_OF_A_FILE.items():
        if len(each(site.get(file_key))) > 1:
            left_out += [key for key in own_keys if key != "sign"]
    if sustained_movement(record) < SETTLED_MM:
        left_out += ["sign", "azimuth"]
    as_amounts = inferred.get("rain_kind") == "amounts"
    if as_amounts and record.readings["rain_mm"].nunique() < FEWEST_RAIN_VALUES:
        left_out += ["rain_kind"]
    return plain(without(inferred, *left_out))


def _written(site: Keys, inferred: Keys, lists: dict[str, Keys]) -> Keys:
    """The site's keys and everything inferred, in the order of the schema."""
    keys = {key: value for needs in lists.values() for key, value in needs.items()}
    keys |= inferred | site
    return {key: keys[key] for key in Site.model_fields if key in keys}


def _store(
    root: Path, sites: dict[str, Keys], joins: dict[str, list[str]], group: Grouping | None
) -> None:
    places: dict[Path, Path] = {}

    def place(file: str) -> str:
        source = Path(file)
        if source not in places:
            raw = root / "data" / "raw"
            places[source] = raw_files.place_for(source, raw, set(places.values()))
        return places[source].relative_to(root).as_posix()

    path = root / "params.yaml"
    placed = {slug: with_paths(keys, place) for slug, keys in sites.items()}
    text = with_sites(path, placed, joins, group)
    for source, target in places.items():
        raw_files.copy(source, target)
    write_whole(path, text)
