"""The default method's finding at each reading, at the time it was taken."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from slopecast.motion.estimator import Estimator
from slopecast.motion.rain import relative_wetness
from slopecast.motion.track import FEWEST_READINGS, Track
from slopecast.motion.velocity import Velocity, clearest_velocity, finest_error, present_velocity
from slopecast.motion.windows import Window, windows
from slopecast.records.record import COMPONENTS, Record
from slopecast.series.calendar import DAY, steps_in
from slopecast.series.daily_cycle import FEWEST_READINGS_A_DAY, DailyCycle
from slopecast.warning.default.calm import (
    check_calm,
    check_official_limit,
)
from slopecast.warning.default.directions import judge_component
from slopecast.warning.default.findings import OK, Findings, moved
from slopecast.warning.default.jerks import judge_jerks
from slopecast.warning.default.levels import estimated_levels, plain_levels
from slopecast.warning.default.limits import (
    RESOLVED_SIGMAS,
    Limits,
    learned_limits,
    slowest_limit,
    untrained_limits,
)
from slopecast.warning.default.sensor import check_repeated_falls, judge_sensor
from slopecast.warning.default.steps import judge_steps, large_step_mm
from slopecast.warning.default.symptoms import FAULTS, LOST, Symptoms

OFFICIAL_PRECISION = 0.05
"""Official thresholds apply to the velocity itself, so it is measured to this share of itself."""
TOO_FEW = {
    "level": np.nan,
    "condition": "too few readings",
    "reason": f"It takes {FEWEST_READINGS} readings to tell movement from noise.",
}
COLUMNS = [*TOO_FEW, "velocity_mm_per_day", "trend", "above_next", "wetness", "spacing_days"]


@dataclass(frozen=True)
class Judged:
    """The limits that were used, and a row of `COLUMNS` for each of the record's observations."""

    limits: Limits
    readings: pd.DataFrame


def judge_readings(
    record: Record, train_until: pd.Timestamp, official: Sequence[float] | np.ndarray | None
) -> Judged:
    """Estimate the level at each reading, then let each plain rule raise or withhold it."""
    entries = record.entries
    taken = entries.dropna(subset="displacement_mm")
    if len(taken) < 2:
        limits = Limits.given(official) if official is not None else untrained_limits(record)
        table = pd.DataFrame(TOO_FEW | {"spacing_days": record.interval_days}, entries.index)
        return Judged(limits, table.reindex(columns=COLUMNS))

    track = _without_daily_cycle(record, taken, "displacement_mm")
    measured, wetness = windows(track), _wetness(record, taken["row"])
    enough = np.arange(len(track)) >= FEWEST_READINGS - 1
    if official is None:
        velocity = present_velocity(track, measured, slowest_limit(record) / (RESOLVED_SIGMAS + 1))
        limits = learned_limits(record, velocity, enough & (taken["row"] <= train_until))
    else:
        limits = Limits.given(official)
        smallest_error = OFFICIAL_PRECISION * limits.speeds[0]
        velocity = present_velocity(track, measured, smallest_error, OFFICIAL_PRECISION)

    estimate = estimated_levels(
        Estimator(track, measured, wetness), track, measured, velocity, limits
    )
    level = np.maximum(
        estimate["level"].to_numpy(), enough * plain_levels(track, measured, velocity, limits)
    )
    shown = _supporting_velocity(track, measured, velocity, level, limits)
    findings = Findings(level, lambda at: _reason(shown, at, level[at], limits))
    downslope = np.where(enough, shown.mm_per_day, np.nan)

    judge_steps(findings, track, limits)
    speed = np.fmax(downslope, judge_jerks(findings, track, limits))
    for column in taken.columns.intersection(COMPONENTS):
        component = _without_daily_cycle(record, taken, column)
        speed = np.fmax(speed, judge_component(findings, component, taken[column], limits))
    known_speed = np.nan_to_num(speed)
    judge_sensor(findings, Symptoms(entries, track, known_speed, limits), known_speed, limits)
    check_repeated_falls(findings, record, taken)
    stepped = enough & (track.steps > large_step_mm(track))
    speed = np.where(stepped, np.fmax(speed, track.steps / track.waits), speed)
    check_calm(findings, track, velocity, estimate["above_1"].to_numpy(), limits)
    if limits.official:
        check_official_limit(findings, finest_error(track, measured), limits)

    trend = estimate["trend"].where(enough & (findings.condition == OK))
    table = findings.as_frame().assign(
        velocity_mm_per_day=np.where(np.isin(findings.condition, FAULTS), np.nan, speed),
        trend=trend.mask(findings.level == 0, "steady"),
        above_next=estimate["above_next"],
        wetness=0.0 if wetness is None else wetness[:, 1],
        spacing_days=track.spacing,
    )
    return Judged(limits, _with_withheld(table.set_axis(taken.index), entries.index))


def _without_daily_cycle(record: Record, taken: pd.DataFrame, column: str) -> Track:
    readings = taken[column].ffill().fillna(0.0)  # a fix may lack its height
    if steps_in(DAY, record.interval) >= FEWEST_READINGS_A_DAY:
        on_grid = readings.groupby(taken["row"]).last().reindex(record.time)
        readings = readings - DailyCycle(on_grid, record.interval).at(taken.index, taken.index)
    return Track.of_series(readings)


def _supporting_velocity(
    track: Track, measured: list[Window], velocity: Velocity, level: np.ndarray, limits: Limits
) -> Velocity:
    """The velocity, or where that is under the level's limit, the window that best shows it."""
    limit = np.array([0, *limits.speeds[:2], limits.accelerating_speed])[level]
    unclear = (level > 0) & (velocity.mm_per_day < limit)
    return velocity.where(unclear, clearest_velocity(track, measured, limit))


def _wetness(record: Record, rows: pd.Series) -> np.ndarray | None:
    """At each reading; None without a gauge that reports daily, as the network was trained on."""
    if "rain_mm" not in record.readings or (record.rain_interval or record.interval) > DAY:
        return None
    on_grid = relative_wetness(record.readings["rain_mm"].to_numpy(float), record.interval_days)
    return on_grid[record.time.get_indexer(rows)]


def _reason(velocity: Velocity, at: int, level: int, limits: Limits) -> str:
    speed = velocity.moved_mm[at] / velocity.days[at]
    if level == 3 and speed < limits.speeds[2] and not limits.official:
        return (
            f"{moved(velocity, at)} The slope is accelerating, and the limit for level 3 is then "
            f"{limits.accelerating_speed:g} mm/day."
        )
    excuse = " So small an excess may be noise." * bool(level == 0 and speed > limits.speeds[0])
    return f"{moved(velocity, at)} {limits.sentence(level)}{excuse}"


def _with_withheld(table: pd.DataFrame, times: pd.DatetimeIndex) -> pd.DataFrame:
    """Add the readings that cleaning withheld. An alarm stands through them, and calm does not."""
    withheld = ~times.isin(table.index)
    table = table.reindex(times, method="ffill")
    table.loc[withheld, "level"] = table["level"].where(table["level"] > 0)[withheld]
    table.loc[withheld, ["velocity_mm_per_day", "trend"]] = np.nan
    table.loc[withheld, "condition"] = LOST
    table.loc[withheld, "reason"] = "The sensor jumped back, so its reading is withheld."
    return table
