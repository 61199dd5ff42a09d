"""From a study's files to its slopes at one time. No result of an earlier run is used."""

from collections.abc import Mapping, Sequence
from contextlib import chdir, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from slopecast import parallel
from slopecast.errors import SlopecastError, cause_of
from slopecast.pipeline.settings import Settings, SlopeKeys
from slopecast.reading import read_site
from slopecast.records.action_plan import ActionPlan
from slopecast.records.clock import Clock, Moment
from slopecast.records.io.sources import Sources
from slopecast.records.record import Record
from slopecast.records.site import DRIVERS, Site
from slopecast.warning.status import present_status, training_end
from slopecast.watch.action_plan import unknown_plan
from slopecast.watch.slope import Logged, Slope, Station, station_of, worst_exit_code

STATIONS_PER_JOB = 25
"""Stations of one job open a shared file once."""
FEWEST_PARALLEL_JOBS = 3
"""Fewer jobs end before worker processes would have started."""

RecordAndProblem = tuple[Record, str | None]
"""A station's record, and why its rain or water level had to be left out, if it was."""


class _Member(NamedTuple):
    """A station of a slope, before it is judged."""

    name: str
    site: Site
    plan: ActionPlan
    already_read: RecordAndProblem | None


@dataclass(frozen=True)
class When:
    """The time at which to judge: the clock's, or with `as_of` a past one."""

    as_of: Moment | None = None
    replay: bool = True
    """Whether files are cut at `as_of` before they are read, as they would have been then."""
    train_by: Moment | None = None
    """The latest that a training span may end."""


def groups(settings: Settings) -> dict[str, SlopeKeys]:
    """The slopes of `params.yaml`, and each site that is in none as a slope of its own."""
    grouped = {name for slope in settings.slopes.values() for name in slope.sites}
    alone = [name for name in settings.every_site if name not in grouped]
    return settings.slopes | {name: SlopeKeys(sites=(name,)) for name in alone}


def watch(
    root: Path,
    sites: Mapping[str, Site],
    slopes: Mapping[str, SlopeKeys],
    when: When,
    logged_levels: Mapping[str, Logged] | None = None,
    already_read: Mapping[str, RecordAndProblem] | None = None,
) -> list[Slope]:
    """Read and judge the stations of `slopes`, and return those with the worst first.

    Both mappings go by station: its last level in the log of changes, and its record if the
    caller has read it.
    """
    records = already_read or {}
    members = [
        _Member(name, sites[name], sites[name].action_plan or slope.action_plan, records.get(name))
        for slope in slopes.values()
        for name in slope.sites
    ]
    jobs = [members[at : at + STATIONS_PER_JOB] for at in range(0, len(members), STATIONS_PER_JOB)]
    brief = len(jobs) < FEWEST_PARALLEL_JOBS
    judged = parallel.run(partial(_judge_all, root, when), jobs, None, brief=brief)
    stations = (
        replace(station, logged=(logged_levels or {}).get(station.name, Logged()))
        for job in judged
        for station in job
    )
    found = []
    for name, keys in slopes.items():
        own = tuple(next(stations) for _ in keys.sites)
        label = keys.label or (own[0].label if keys.sites == (name,) else name)
        found.append(Slope(name, label, own, keys.confirm, keys.action_plan))
    return sorted(found, key=lambda x: [y.severity for y in x.stations[:1]], reverse=True)


def reported_slope(root: Path, settings: Settings, name: str) -> Slope:
    """A slope for its report: at `outlook.as_of`, or else at the latest time in its files."""
    keys = settings.slopes[name]
    as_of: Moment | None = settings.outlook.as_of
    records = {}
    if as_of is None:
        records = _readable(root, {site: settings.every_site[site] for site in keys.sites})
        as_of = max((record.last_time for record, _ in records.values()), default=None)
    when = When(as_of, replay=False)
    (slope,) = watch(root, settings.every_site, {name: keys}, when, already_read=records)
    return slope


def exit_code(slopes: Sequence[Slope]) -> int:
    """That of the whole study. Slopes whose stations are all retired do not count."""
    return worst_exit_code([slope.exit_code for slope in slopes if slope.stations])


def _readable(root: Path, sites: Mapping[str, Site]) -> dict[str, RecordAndProblem]:
    """The whole record of each site that can be read."""
    sources, records = Sources(), {}
    with chdir(root):
        for name, site in sites.items():
            with suppress(Exception):  # `_judge` meets the same error, and reports it
                records[name] = _read(site, When(), sources)
    return records


def _judge_all(root: Path, when: When, job: list[_Member]) -> list[Station]:
    sources = Sources()
    with chdir(root):  # a site names its files from the top of the study
        return [_judge(member, when, sources) for member in job]


def _judge(member: _Member, when: When, sources: Sources) -> Station:
    """Whatever goes wrong here costs only this station."""
    name, site, plan, already_read = member
    try:
        record, problem = already_read or _read(site, when, sources)
        training: Moment | None = site.train_until
        if when.train_by is not None:
            training = min(training_end(record, training), record.moment(when.train_by))
        limits = site.thresholds_mm_per_day
        status = present_status(record, training, thresholds_mm_per_day=limits, as_of=when.as_of)
    except Exception as error:
        state = unknown_plan(plan) if plan else None
        label, ended = site.label or name, _ended(site, when)
        return Station(name, label, None, cause_of(error), state, past_its_end=ended)
    if record.elapsed and when.as_of is None:
        problem = "its times are elapsed seconds, so the clock cannot show that it is still read"
    return station_of(name, status, plan, problem)


def _read(site: Site, when: When, sources: Sources) -> RecordAndProblem:
    """The record; where only its rain or water level cannot be read, the record without them."""
    cut = when.as_of if when.replay else None
    try:
        return read_site(site, sources, cut), None
    except SlopecastError as error:
        without = {f"{driver}_column": False for driver in DRIVERS}
        return read_site(site.model_copy(update=without), sources, cut), str(error)


def _ended(site: Site, when: When) -> bool:
    """Whether a site that cannot be read is past its `end`, and so is not missed."""
    try:
        clock = Clock(zone=site.time_zone)
        end = clock.span(None, site.end).stop
        now = clock.now() if when.as_of is None else clock.moment(when.as_of)
    except SlopecastError:
        return False
    return end is not None and now > end
