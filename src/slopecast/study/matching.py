"""Which sites a file continues, which of its stations are new, and which sites it lacks."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from slopecast.errors import SlopecastError
from slopecast.records.io import columns
from slopecast.records.io.columns import Selection
from slopecast.records.io.names import undated
from slopecast.records.io.sources import Sources
from slopecast.records.io.stations import chosen_stations, movement_table, stations
from slopecast.records.io.table import listing
from slopecast.records.site import KEYS_OF_A_FILE, MOVEMENT_KEYS, Site, each, setting
from slopecast.series.calendar import YEAR
from slopecast.study import file_keys
from slopecast.study.exports import Pairing, series_name
from slopecast.study.file_keys import Keys, without
from slopecast.study.site_names import named_sites, slug

MOST_POINTS = 50
"""A radar image has thousands of points, and each site costs seconds in every run."""
_SHARED_KEYS = (*KEYS_OF_A_FILE, *KEYS_OF_A_FILE["file"], "missing", "rain_interval")
"""What a new station takes from a site of the same file, its selection and sign aside."""


class Evidence(IntEnum):
    """How sure it is that a file continues a site."""

    NONE = 0
    DOUBTFUL = 1
    BY_NAME = 2
    BY_READINGS = 3


@dataclass(frozen=True)
class Request:
    """What the user asked `add` for."""

    given: Keys
    choices: list[Selection]
    name: str | None = None
    update: bool | None = None
    replace: bool = False
    every_station: bool = False


@dataclass
class Plan:
    """What `add` is to do."""

    sites: dict[str, Keys] = field(default_factory=dict)
    absent: list[str] = field(default_factory=list)
    """The sites of the same export of which the file has no reading."""
    not_taken: list[str] = field(default_factory=list)
    """The file's stations that are no site, and stay none."""


def plan(request: Request, existing: dict[str, Keys], taken: set[str], sources: Sources) -> Plan:
    """The sites to write, given those that exist with their files' full paths."""
    name = request.name
    labels = {site: str(keys.get("label", "")) for site, keys in existing.items()}
    named = [site for site in existing if name and (site == slug(name) or labels[site] == name)]
    tried = named[:1] or [x for x in existing if not name or labels[x].startswith(f"{name} ")]
    candidates = {} if request.update is False else {site: existing[site] for site in tried}
    pairings: dict[str, Pairing] = {}
    for choice in request.choices:
        pairings |= _continued(request, choice, candidates, sources, named=bool(named))

    result = Plan()
    for site, pairing in pairings.items():
        if pairing.own.empty and not pairing.same_file:
            result.absent.append(site)
            continue
        if not request.replace:
            pairing.check_seams(site)
        result.sites[site] = pairing.updated(replace=request.replace)
    if named:
        return result
    if request.choices == [{}]:
        exports = {each(pairing.old["file"])[-1] for pairing in pairings.values()}
        result.absent += [
            site
            for site, keys in candidates.items()
            if site not in pairings
            and series_name(keys)
            and (exports & set(each(keys["file"])) or _same_export(keys, request.given))
        ]
    _add_new_stations(result, request, list(pairings.values()), taken, sources)
    return result


def _continued(
    request: Request, choice: Selection, sites: dict[str, Keys], sources: Sources, *, named: bool
) -> dict[str, Pairing]:
    """The sites that the file's chosen series continue. Where that is in doubt, ask."""
    given = request.given | choice
    pairings: dict[str, Pairing] = {}
    evidence: dict[str, Evidence] = {}
    for site, old in sites.items():
        related = named or _same_export(old, given)
        if not related and given.get("label", old.get("label")) != old.get("label"):
            continue
        try:
            if pairing := Pairing.of(old, given, sources):
                evidence[site] = _evidence(pairing, request, named=named, related=related)
                pairings[site] = pairing
        except SlopecastError:
            if related and (named or not choice):
                raise
    if named and not pairings:
        found = stations(Site.checked(given), sources)
        raise SlopecastError(
            f"{given['file']}: holds {listing(found)}; choose the one of site {next(iter(sites))} "
            f"with {setting('station')}"
        )
    # One station that is recognised shows which export this is, and so speaks for the others.
    sure = {each(sites[x]["file"])[-1] for x in pairings if evidence[x] == Evidence.BY_READINGS}
    by_series = defaultdict(list)
    for site, pairing in pairings.items():
        if evidence[site] < Evidence.BY_NAME and each(pairing.old["file"])[-1] in sure:
            evidence[site] = _evidence(pairing, request, named=named, related=True)
        by_series[pairing.series].append(site)

    continued: dict[str, Pairing] = {}
    for rivals in by_series.values():
        best = max(evidence[site] for site in rivals)
        winners = [site for site in rivals if evidence[site] == best]
        several = len({each(sites[site]["file"]) for site in winners}) > 1
        if best == Evidence.DOUBTFUL or (best == Evidence.BY_NAME and several):
            raise SlopecastError(f"{given['file']}: {_question(winners, pairings[winners[0]])}")
        continued |= {site: pairings[site] for site in winners if best}
    return continued


def _same_export(site: Keys, given: Keys) -> bool:
    """Whether the given file has the name of one of the site's, but for a date or a copy's mark."""
    return undated(Path(given["file"]).stem) in {undated(Path(x).stem) for x in each(site["file"])}


def _evidence(pairing: Pairing, request: Request, *, named: bool, related: bool) -> Evidence:
    """Weigh the names of the file and of its series, and the readings that it shares."""
    other_sheet = False
    if "sheet" in pairing.given and pairing.old.get("sheet"):
        other_sheet = undated(pairing.given["sheet"]) != undated(pairing.old["sheet"])
    same_series = pairing.same_series and not other_sheet
    if named or (same_series and pairing.same_file):
        return Evidence.BY_READINGS
    told_to_update = request.update or request.replace
    if same_series and told_to_update and (related or series_name(pairing.new)):
        return Evidence.BY_READINGS
    if pairing.same_file:
        return Evidence.NONE
    overlap = pairing.overlap
    if overlap and overlap.repeats:
        return Evidence.BY_READINGS
    unnamed = not series_name(pairing.new) or not series_name(pairing.old)
    if not same_series and (other_sheet or not unnamed):
        return Evidence.NONE
    if same_series and request.update:
        return Evidence.BY_NAME
    if related:
        unproven = overlap and (not overlap.same_course or (overlap.shifted and not overlap.moves))
        return Evidence.DOUBTFUL if unproven or not same_series else Evidence.BY_NAME
    return Evidence.DOUBTFUL if same_series and _may_continue(pairing) else Evidence.NONE


def _may_continue(pairing: Pairing) -> bool:
    """Whether a file of another name takes up where the site ends, or ends where it starts."""
    old, new = (side.index for side in pairing.sides)
    if old.empty or new.empty:
        return bool(series_name(pairing.new))
    if overlap := pairing.overlap:
        brings_more = new[-1] > old[-1] or new[0] < old[0]
        mostly_new = new.isin(old).mean() < 0.5
        telling = overlap.moves or mostly_new or series_name(pairing.new)
        return bool(overlap.same_course and brings_more and telling)
    gap = max(new[0] - old[-1], old[0] - new[-1])
    return bool(gap <= max(old[-1] - old[0], YEAR))


def _question(sites: list[str], pairing: Pairing) -> str:
    if len(sites) > 1:
        return (
            f"may continue any of the sites {listing(sites)}; say which, or a new one, with --name"
        )
    answers = f"give --name {sites[0]}, or --update for all its stations"
    other = "make a new site with another --name, or with --no-update"
    if pairing.overlap and (pairing.overlap.shifted or not pairing.overlap.same_course):
        return (
            f"its readings differ from those of site {sites[0]}; check its unit; "
            f"if it is that slope {answers}; if not, {other}"
        )
    return f"may continue site {sites[0]}; if so {answers}; if not, {other}"


def _add_new_stations(
    result: Plan, request: Request, pairings: list[Pairing], taken: set[str], sources: Sources
) -> None:
    """Every series that continues no site; but not one that the user passed over before."""
    keys, chosen = request.given, request.choices != [{}]
    if pairings:
        sibling = file_keys.with_drivers(pairings[0].old, pairings[0].new, keys, sources)
        keys = {key: x for key, x in sibling.items() if key in _SHARED_KEYS or key in keys}
        keys = without(keys, "station", "sign", "same_zero", *MOVEMENT_KEYS) | request.given
    if chosen or not pairings:
        found = list(chosen_stations(Site.checked(keys), request.choices, sources).values())
        if not pairings and len(request.choices) == 1:
            keys = keys | request.choices[0]
    else:
        found = _all_series(pairings[0].new, sources)
    continued = {series_name(pairing.new) for pairing in pairings}
    new = [selection for selection in found if series_name(selection) not in continued]
    if pairings and not (chosen or request.every_station):
        earlier = {each(pairing.old["file"])[-1]: pairing.old for pairing in pairings}.values()
        seen = {
            series_name(x)
            for old in earlier
            for x in _all_series(file_keys.newest_alone(old), sources)
        }
        result.not_taken = [columns.own_name(x) for x in new if series_name(x) in seen]
        new = [selection for selection in new if series_name(selection) not in seen]
    too_many = len(new) > MOST_POINTS and not (chosen or request.every_station)
    if too_many and movement_table(Site.checked(keys), sources).points:
        names = [columns.own_name(selection) for selection in new]
        if not pairings:
            raise SlopecastError(
                f"{keys['file']}: holds {len(new):,} points, {listing(names)}; take some with "
                f"{setting('station')}, once for each, or every one with --all"
            )
        result.not_taken, new = result.not_taken + names, []
    alone = len(found) == 1 and not pairings and not result.absent
    result.sites |= named_sites(new, keys, request.name, taken, alone=alone)


def _all_series(keys: Keys, sources: Sources) -> list[Selection]:
    """The series of a site's file: those found unaided, and those headed like the site's."""
    found: list[Selection] = []
    with suppress(SlopecastError):
        found += stations(Site.checked(without(keys, "station", *MOVEMENT_KEYS)), sources).values()
    with suppress(SlopecastError):
        site = Site.checked(without(keys, "station"))
        table = movement_table(site, sources)
        own = table.lookup(site.displacement_column or "")
        unaided = {selection.get("displacement_column") for selection in found}
        alike = [] if not own or own in unaided else columns.lookalikes(table, own)
        found += chosen_stations(
            site, [{"displacement_column": x} for x in alike] or [{}], sources
        ).values()
    return list({series_name(selection): selection for selection in found}.values())
