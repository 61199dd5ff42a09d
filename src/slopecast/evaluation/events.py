"""Warnings scored by events, against the truth and never against a method's own labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from slopecast.evaluation.repeats import by_repeat
from slopecast.evaluation.truth import (
    EVENT_MM_PER_DAY,
    STILL_MM_PER_DAY,
    shortest_pause,
    true_speed,
)
from slopecast.records.record import Record
from slopecast.series.calendar import DAY
from slopecast.series.spells import spells

SHORTEST_RATED_DAYS = 90
"""From less than a season, a yearly rate of false alarms would be an extrapolation."""


@dataclass(frozen=True)
class Tally:
    """The counts behind the scores. Those of several records add up."""

    delays_hours: tuple[float, ...] = ()
    """One for each event; infinite where it was missed."""
    unobserved_events: int = 0
    false_alarms: int = 0
    read_days: float = 0.0
    judged_days: float = 0.0
    quiet_days: float = 0.0
    quiet_alarm_days: float = 0.0

    def __add__(self, other: Self) -> Self:
        return type(self)(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    @property
    def caught(self) -> int:
        """The number of events with an alarm."""
        return int(np.isfinite(self.delays_hours).sum())

    def scores(self) -> dict[str, float]:
        """The scores; NaN where there was nothing to score. The delay is that of caught events."""
        delays = [delay for delay in self.delays_hours if np.isfinite(delay)]
        return {
            "events": len(self.delays_hours),
            "unobserved_events": self.unobserved_events,
            "share_caught": _ratio(self.caught, len(self.delays_hours)),
            "median_delay_hours": float(np.median(delays)) if delays else np.nan,
            "false_alarms": self.false_alarms,
            "false_alarms_per_year": _ratio(365.25 * self.false_alarms, self.judged_days),
            "quiet_share_under_alarm": _ratio(self.quiet_alarm_days, self.quiet_days),
            "share_judged": _ratio(self.judged_days, self.read_days),
        }


class EventScorer:
    """The events and the quiet time of one span of a record, to score any levels against.

    The slope is *quiet* below 1 mm/day. An *event* is an unbroken spell above that which reaches
    `event_mm_per_day`; it is *unobserved*, and not scored, if over half its readings are missing.
    It is *caught* by an alarm during the spell, and the *delay* counts from reaching the event
    speed, so it can be negative. An alarm is *false* if the slope was quiet throughout it and for
    the day before. "No data" neither ends an alarm nor catches an event. On a measured record,
    spells with less than `shortest_pause` between them are one, as a slide and its tails are.
    """

    def __init__(
        self, record: Record, span: pd.DatetimeIndex, event_mm_per_day: float = EVENT_MM_PER_DAY
    ) -> None:
        speed = true_speed(record)
        moving = speed.ffill(limit_area="inside") >= min(STILL_MM_PER_DAY, event_mm_per_day)
        lately = moving.rolling(record.steps(DAY) + 1, min_periods=1).max()
        self.span, self.interval_days = span, record.interval_days
        self.moved_so_far = np.r_[0, lately.loc[span].cumsum()]
        self.read = record.displacement.loc[span].notna().to_numpy()
        self.quiet = (speed.notna() & ~moving).loc[span].to_numpy()
        fast = speed.loc[span].to_numpy() >= event_mm_per_day
        events = [
            (first, first + int(fast[first:end].argmax()), end)
            for first, end in _joined(spells(moving.loc[span].to_numpy()), shortest_pause(record))
            if fast[first:end].any()
        ]
        self.events = [event for event in events if self.read[event[0] : event[2]].mean() >= 0.5]
        self.unobserved_events = len(events) - len(self.events)

    def tally(self, level: pd.Series, from_level: int = 1) -> Tally:
        """Score levels that cover the span. An alarm is `from_level` or higher."""
        values = level.reindex(self.span).astype(float)
        alarm, judged = values.to_numpy() >= from_level, values.notna().to_numpy()
        first, end = spells(values.ffill().to_numpy() >= from_level).T
        last = np.maximum.accumulate(np.where(alarm, np.arange(len(alarm)), 0))[end - 1]
        delays = [
            start + alarm[start:stop].argmax() - fast if alarm[start:stop].any() else np.inf
            for start, fast, stop in self.events
        ]
        times = (self.read, self.read & judged, self.quiet & judged, self.quiet & alarm)
        return Tally(
            tuple(float(delay * 24 * self.interval_days) for delay in delays),
            self.unobserved_events,
            int((self.moved_so_far[last + 1] == self.moved_so_far[first]).sum()),
            *(float(time.sum() * self.interval_days) for time in times),
        )


def event_scores(
    record: Record,
    warnings: Mapping[str, pd.DataFrame],
    event_mm_per_day: float = EVENT_MM_PER_DAY,
    from_level: int = 1,
) -> pd.DataFrame:
    """One row of scores for each named result of `warn`, over the span of the first.

    A span of under 90 days has no yearly rate.
    """
    span = next(iter(warnings.values())).index
    scorer = EventScorer(record, span, event_mm_per_day)
    tallies = {name: scorer.tally(frame["level"], from_level) for name, frame in warnings.items()}
    table = pd.DataFrame([tally.scores() for tally in tallies.values()], list(tallies))
    if len(span) * record.interval_days < SHORTEST_RATED_DAYS:
        table["false_alarms_per_year"] = np.nan
    return table.rename_axis("method")


def repeated_event_scores(
    record: Record,
    repeats: Sequence[Mapping[str, pd.DataFrame]],
    event_mm_per_day: float = EVENT_MM_PER_DAY,
    from_level: int = 1,
) -> pd.DataFrame:
    """`event_scores` for each seed's warnings, by method and repeat."""
    return by_repeat([event_scores(record, each, event_mm_per_day, from_level) for each in repeats])


def _joined(runs: np.ndarray, pause: int) -> list[list[int]]:
    """The runs' first and end positions, with those less than `pause` apart made one."""
    joined: list[list[int]] = []
    for first, end in runs:
        if joined and first - joined[-1][1] < pause:
            joined[-1][1] = end
        else:
            joined.append([first, end])
    return joined


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else np.nan
