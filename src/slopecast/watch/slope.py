"""Several stations as one slope: its level, how many agree, and when it could fail."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from slopecast.motion.track import FEWEST_READINGS
from slopecast.records.action_plan import ActionPlan
from slopecast.series.calendar import DAY
from slopecast.warning.default.limits import STANDING_LEVEL
from slopecast.warning.default.method import RETIRED, SILENT
from slopecast.warning.default.steps import REST_DAYS
from slopecast.warning.default.symptoms import FAULTS
from slopecast.warning.failure import Acceleration
from slopecast.warning.status import Status
from slopecast.watch.action_plan import PlanState, check_plan, over_stations

UNREADABLE = "cannot be read"
UNJUDGED_RANK = 0.5
"""For sorting. A station without a level may be moving, so it ranks between levels 0 and 1."""
CALM, WARNING, CRITICAL, UNKNOWN = 0, 1, 2, 3
"""The exit codes of a monitoring plugin."""


class Logged(NamedTuple):
    """A station's last level in the log of changes, and the time of the reading that gave it."""

    level: int | None = None
    time: str | float | None = None
    """As `Record.plain_time` writes it."""


@dataclass(frozen=True)
class Station:
    """One site at one time. It has a `status`, or a `problem` that says why it has none."""

    name: str
    label: str
    status: Status | None
    problem: str | None = None
    """Beside a status, it is that of the rain or water level alone."""
    plan: PlanState | None = None
    logged: Logged = field(default_factory=Logged)
    past_its_end: bool = False

    @property
    def level(self) -> int | None:
        """Level 2 or 3 stands even where the station's file is lost or cut short."""
        if self.status and not self._cut_short:
            return self.status.level
        standing = (self.logged.level or 0) >= STANDING_LEVEL and not self.retired
        return self.logged.level if standing else None

    @property
    def last_level(self) -> int | None:
        """The latest level that was given, however long ago."""
        known = self.status.last_level if self.status and not self._cut_short else None
        return self.logged.level if known is None else known

    @property
    def _cut_short(self) -> bool:
        """Whether the file has lost the readings that gave a higher level in the log."""
        status, (level, time) = self.status, self.logged
        if status is None or time is None or (level or 0) < STANDING_LEVEL:
            return False
        if len(status.record.observations) < FEWEST_READINGS:
            return (status.level or 0) < (level or 0)
        entries, time_logged = status.record.entries, pd.Timestamp(time)
        first, last = (pd.Timestamp(status.record.plain_time(x)) for x in entries.index[[0, -1]])
        afresh = first > time_logged - REST_DAYS * DAY  # as a logger's file does after a reset
        if afresh and not (status.history["level"] >= STANDING_LEVEL).any():
            return not entries["declared"].any()
        return status.level is None and last < time_logged

    @property
    def condition(self) -> str:
        """It is "ok", or says what is wrong."""
        if self.status:
            return self.status.condition
        return RETIRED if self.past_its_end else UNREADABLE

    @property
    def retired(self) -> bool:
        """Whether the site is past its `end`."""
        return self.condition == RETIRED

    @property
    def severity(self) -> tuple[float, ...]:
        """For sorting, by level and then by speed."""
        planned = self.plan.counts_as if self.plan else 0
        level = UNJUDGED_RANK if self.level is None else self.level
        speed = self.status.velocity_mm_per_day if self.status else None
        return max(level, planned), level, speed or 0


@dataclass(frozen=True)
class Slope:
    """A named group of stations. A site that is in no slope stands as a slope of its own."""

    name: str
    label: str
    members: tuple[Station, ...]
    confirm: int = 1
    action_plan: ActionPlan = ()

    @cached_property
    def stations(self) -> list[Station]:
        """Those that are watched, the worst first."""
        watched = [station for station in self.members if not station.retired]
        return sorted(watched, key=lambda station: station.severity, reverse=True)

    @property
    def retired(self) -> list[Station]:
        """Those past their `end`."""
        return [station for station in self.members if station.retired]

    @property
    def highest_level(self) -> int | None:
        """That of the worst station."""
        return max(self._levels, default=None)

    @property
    def level(self) -> int | None:
        """The level that `confirm` stations reach.

        A higher level that lacks confirmation still counts as level 1. If too few stations can be
        judged to confirm it, it stands.
        """
        levels = self._levels
        if len(levels) < self.confirm:
            return self.highest_level
        return max(levels[self.confirm - 1], min(levels[0], 1))

    @property
    def silent(self) -> list[Station]:
        """The stations whose readings are overdue."""
        return [station for station in self.stations if station.condition == SILENT]

    @property
    def accelerating(self) -> list[Station]:
        """The stations that are under alarm and speeding up."""
        return [x for x in self.stations if x.status and x.status.trend == "accelerating"]

    @property
    def ranged(self) -> list[Status]:
        """Those that give a failure range. A silent station's counts only if no other gives one."""
        found = [x.status for x in self.stations if x.status and x.status.acceleration]
        return [status for status in found if status.condition != SILENT] or found

    @property
    def acceleration(self) -> Acceleration | None:
        """From the earliest time that any station gives, to the median of their latest times."""
        found = [status.acceleration for status in self.ranged]
        if not found:
            return None
        times = pd.DataFrame(map(vars, found))
        first, middle = times.min(), times.median().dt.round("s")
        return Acceleration(first["onset"], first["earliest"], middle["median"], middle["latest"])

    @cached_property
    def plans(self) -> list[tuple[str, PlanState]]:
        """The slope's plan over its stations, and each site's own, by label; the worst first."""
        planned = [(x.label, x.plan) for x in self.stations if x.plan]
        shared = [state for _, state in planned if state.plan == self.action_plan]
        plans = [(self.label, over_stations(shared))] if shared else []
        plans += [(label, state) for label, state in planned if state.plan != self.action_plan]
        return sorted(plans, key=lambda each: (each[1].counts_as, each[1].unknown), reverse=True)

    @property
    def holds_until(self) -> pd.Timestamp | None:
        """When the first station that has a fresh reading will be overdue."""
        times = [x.status.holds_until for x in self.stations if x.status and x.condition != SILENT]
        return min(times, default=None)

    @property
    def exit_code(self) -> int:
        """The first that applies of `CRITICAL`, `WARNING`, `UNKNOWN` and `CALM`."""
        level = max([self.level or 0, *(state.counts_as for _, state in self.plans)])
        if level:
            return min(level, CRITICAL)
        unjudged = any(station.level is None or station.problem for station in self.stations)
        return UNKNOWN if unjudged or any(state.unknown for _, state in self.plans) else CALM

    @property
    def _levels(self) -> list[int]:
        return sorted((x.level for x in self.stations if x.level is not None), reverse=True)


def station_of(name: str, status: Status, plan: ActionPlan, problem: str | None = None) -> Station:
    """A judged station with its plan applied."""
    state, record = None, status.whole_record
    if plan:
        trusted = status.condition not in (*FAULTS, SILENT)
        velocity = status.history["velocity_mm_per_day"]
        state = check_plan(
            plan, record.as_of(status.as_of), velocity, status.as_of, trusted=trusted
        )
    label = f"{record.label} (simulated)" if record.simulated else record.label
    return Station(name, label, status, problem, state)


def worst_exit_code(codes: list[int]) -> int:
    """The first that applies. With nothing to watch, nothing is known.

    >>> worst_exit_code([0, 3, 1]), worst_exit_code([0, 3]), worst_exit_code([])
    (1, 3, 3)
    """
    return min(codes, key=(CRITICAL, WARNING, UNKNOWN, CALM).index, default=UNKNOWN)
