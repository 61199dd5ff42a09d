"""The best that a plain velocity threshold could have done, chosen with hindsight."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from slopecast.evaluation.events import EventScorer, Tally
from slopecast.evaluation.truth import EVENT_MM_PER_DAY
from slopecast.records.record import Record
from slopecast.series.velocity import velocity_window, window_velocity

WINDOW_SHARES = (1 / 8, 1 / 4, 3 / 8, 1 / 2, 5 / 8, 3 / 4, 1, 3 / 2, 2)
LIMITS_MM_PER_DAY = np.geomspace(0.5, 32, 49).round(2).tolist()

Trial = tuple[int, float, Tally]
"""A window in readings, a limit in mm/day, and how that threshold fared."""


def threshold_trials(record: Record, scorer: EventScorer) -> Iterator[Trial]:
    """Score a limit on despiked velocity, for every window and limit of the grid."""
    readings = record.despiked
    for window in sorted(
        {max(2, round(share * velocity_window(record.interval))) for share in WINDOW_SHARES}
    ):
        velocity = window_velocity(readings, window, record.interval_days).loc[scorer.span]
        for limit in LIMITS_MM_PER_DAY:
            yield window, limit, scorer.tally((velocity >= limit).where(velocity.notna()))


def as_quick(thresholds: pd.DataFrame, target: pd.Series) -> pd.DataFrame:
    """The row with the fewest false alarms that catches as many events, as early in the median.

    Both hold a `Tally`'s scores. The answer is empty if no threshold is that quick.
    """
    as_many = thresholds["share_caught"] >= target["share_caught"]
    quick = thresholds[as_many & (thresholds["median_delay_hours"] <= target["median_delay_hours"])]
    return quick.sort_values(["false_alarms", "quiet_share_under_alarm"], kind="stable").head(1)


def threshold_scores(
    record: Record, span: pd.DatetimeIndex, event_mm_per_day: float = EVENT_MM_PER_DAY
) -> pd.DataFrame:
    """The scores of every threshold of the grid over `span`, one a row."""
    trials = threshold_trials(record, EventScorer(record, span, event_mm_per_day))
    return pd.DataFrame(
        {"window": window, "limit_mm_per_day": limit, **tally.scores()}
        for window, limit, tally in trials
    )
