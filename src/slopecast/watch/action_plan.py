"""An action plan's rules, applied exactly as written. What lacks its data is unknown."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slopecast.records.action_plan import ActionPlan, PlanLevel, Rule
from slopecast.records.record import COMPONENTS, Record
from slopecast.series.calendar import DAY
from slopecast.warning.default.method import SILENT_SPACINGS

COLUMNS = {
    "rain_mm": "rain_mm",
    "water_above_m": "level_m",
    "water_below_m": "level_m",
    "drawdown_m_per_day": "level_m",
}
"""The column of `Record.readings` that each rule on a driver needs."""
ROUNDING = 9
"""Decimals. A sum that equals its limit must not miss it by the arithmetic's rounding."""


@dataclass(frozen=True)
class Check:
    """One rule at one time. `met` is None where the data cannot tell."""

    level: int
    """The place of its level in the plan."""
    rule: Rule
    value: float | None
    met: bool | None


@dataclass(frozen=True)
class PlanState:
    """A plan, and each of its rules at one station or over a slope."""

    plan: ActionPlan
    checks: tuple[Check, ...]

    @property
    def reached(self) -> PlanLevel | None:
        """The highest level that is met. The level without rules holds only if all are clear."""
        met = [level for place, level in enumerate(self.plan) if self._is_met(place)]
        if met:
            return met[-1]
        return None if self.unknown or self.plan[0].rules else self.plan[0]

    @property
    def unknown(self) -> bool:
        """Whether a level above the one reached might be met, for all that the data show."""
        states = [self._is_met(place) for place in range(len(self.plan))]
        highest = max((place for place, met in enumerate(states) if met), default=-1)
        return None in states[highest + 1 :]

    @property
    def counts_as(self) -> int:
        """The warning level that the plan counts as: 2 at its top level, and 1 at the others."""
        level = self.reached
        if level is None or not level.rules:
            return 0
        return level.counts_as or (2 if level == self.plan[-1] else 1)

    def _is_met(self, place: int) -> bool | None:
        states = [check.met for check in self.checks if check.level == place]
        if not states:
            return False
        if self.plan[place].needs == "any":
            if True in states:
                return True
            return None if None in states else False
        if False in states:
            return False
        return None if None in states else True


def rule_history(record: Record, velocity: pd.Series, rule: Rule) -> pd.DataFrame:
    """For each row of the grid, the rule's `value`, and `met` as 1, 0 or NaN for unknown.

    Rain or movement in a part of the span can meet a rule. It takes the whole span to clear one.
    """
    if rule.quantity in COLUMNS:
        least, most = _driver(record, rule)
    elif rule.span is None:
        least = most = velocity.reindex(record.time)
    else:
        least, most = _movement(record, rule.span)
        if rule.quantity == "velocity_mm_per_day":
            least, most = least / (rule.span / DAY), most / (rule.span / DAY)
    sign = -1 if rule.quantity == "water_below_m" else 1
    met = sign * least.round(ROUNDING) >= sign * rule.limit
    clear = sign * most.round(ROUNDING) < sign * rule.limit
    return pd.DataFrame(
        {
            "value": least.where(met, most.where(clear)),
            "met": np.select([met, clear], [1, 0], np.nan),
        }
    )


def check_plan(
    plan: ActionPlan, record: Record, velocity: pd.Series, now: pd.Timestamp, *, trusted: bool
) -> PlanState:
    """The plan at `now`. Displacement counts only if its sensor is `trusted`."""
    checks = []
    for place, level in enumerate(plan):
        for rule in level.rules:
            row = _latest_row(record, rule, now) if trusted or rule.quantity in COLUMNS else None
            check = Check(place, rule, None, None)
            if row is not None:
                value, met = rule_history(record, velocity, rule).loc[row]
                if not np.isnan(met):
                    check = Check(place, rule, float(value), bool(met))
            elif (fallen := _rain_before_silence(record, rule, now)) >= rule.limit:
                check = Check(place, rule, fallen, True)
            checks.append(check)
    return PlanState(plan, tuple(checks))


def unknown_plan(plan: ActionPlan) -> PlanState:
    """The plan at a station that could not be read."""
    checks = (Check(n, rule, None, None) for n, level in enumerate(plan) for rule in level.rules)
    return PlanState(plan, tuple(checks))


def over_stations(states: list[PlanState]) -> PlanState:
    """One plan over a slope. A rule is met if it is at any station.

    A rule on movement is clear only if it is at every station. One gauge can clear a rule on rain
    or water, since most stations have none.
    """
    checks = []
    for same_rule in zip(*(state.checks for state in states), strict=True):
        rule, known = same_rule[0].rule, [each for each in same_rule if each.met is not None]
        sign = -1 if rule.quantity == "water_below_m" else 1
        worst = max(known, key=lambda each: (each.met, sign * (each.value or 0)), default=None)
        enough = rule.quantity in COLUMNS or len(known) == len(same_rule)
        decided = worst if worst and (worst.met or enough) else None
        checks.append(decided or Check(same_rule[0].level, rule, None, None))
    return PlanState(states[0].plan, tuple(checks))


def _latest_row(record: Record, rule: Rule, now: pd.Timestamp) -> pd.Timestamp | None:
    """The last row that holds the rule's quantity, unless that is stale."""
    if rule.quantity not in COLUMNS:
        return record.entries["row"].iloc[-1]
    measured = record.readings.reindex(columns=[COLUMNS[rule.quantity]]).dropna().index
    if measured.empty:
        return None
    spacing = measured[-8:].to_series().diff().median() if len(measured) > 1 else record.interval
    return measured[-1] if now - measured[-1] < SILENT_SPACINGS * spacing else None


def _rain_before_silence(record: Record, rule: Rule, now: pd.Timestamp) -> float:
    """What a gauge that has since stopped did measure within a rule's span; else NaN."""
    if rule.quantity != "rain_mm" or "rain_mm" not in record.readings:
        return np.nan
    first_report = now - rule.span + (record.rain_interval or record.interval)
    return round(float(record.readings["rain_mm"].loc[first_report:now].sum()), ROUNDING)


def _driver(record: Record, rule: Rule) -> tuple[pd.Series, pd.Series]:
    """The least and the most that a quantity of rain or water can have been."""
    values = record.readings.reindex(columns=[COLUMNS[rule.quantity]]).iloc[:, 0]
    if rule.quantity.startswith("water"):
        return values, values
    if rule.quantity == "drawdown_m_per_day":
        days = np.asarray((record.time - record.time[0]) / DAY)
        measured = values.dropna()
        span = rule.span or DAY
        start = (measured.index.searchsorted(measured.index - span, "right") - 1).clip(-1)
        start = np.where(start < 0, np.arange(len(measured)), start)
        elapsed = pd.Series(days, record.time)[measured.index]
        elapsed -= elapsed.to_numpy()[start]
        # A fall between readings much further apart than the span could have been far quicker.
        timely = (elapsed > 0) & (elapsed <= 2 * span / DAY + 1e-9)
        rate = ((measured.to_numpy()[start] - measured) / elapsed).reindex(record.time)
        return rate, rate.where(timely.reindex(record.time, fill_value=False))
    reports = rule.span / (record.rain_interval or record.interval)
    rows_per_report = record.steps(record.rain_interval or record.interval)
    inside, covering = (
        int(whole(round(reports, 6))) * rows_per_report for whole in (np.floor, np.ceil)
    )
    least = values.rolling(inside, min_periods=1).sum() if inside else values * np.nan
    return least, values.rolling(covering).sum()


def _movement(record: Record, span: pd.Timedelta) -> tuple[pd.Series, pd.Series]:
    """The movement from the first reading within the span, and from the last one before it.

    For a position it is the distance in any direction, since a station may drop or turn aside.
    """
    entries = record.entries.dropna(subset="displacement_mm")
    mm, times = entries["displacement_mm"].to_numpy(), entries.index
    first_within = times.searchsorted(times - span)
    last_before = times.searchsorted(times - span, "right") - 1
    restarts = entries["restart"].cumsum().to_numpy()
    whole = (last_before >= 0) & (restarts == restarts[last_before])
    position = entries.filter(COMPONENTS).ffill().to_numpy()

    def since(first: np.ndarray) -> np.ndarray:
        if not position.size:
            return mm - mm[first]
        distance = np.linalg.norm(np.nan_to_num(position - position[first]), axis=1)
        return np.maximum(mm - mm[first], distance)

    bounds = pd.DataFrame(
        {
            "least": np.where(first_within < np.arange(len(mm)), since(first_within), np.nan),
            "most": np.where(whole, since(last_before), np.nan),
        },
        pd.DatetimeIndex(entries["row"]),
    )
    bounds = bounds[~bounds.index.duplicated("last")].reindex(record.time)
    return bounds["least"], bounds["most"]
