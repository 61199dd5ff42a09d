"""What a slope's stations did over a period, and each alarm and exceedance in it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.record import COMPONENTS, Record
from slopecast.series.calendar import DAY
from slopecast.series.spells import spells
from slopecast.warning.default.method import SILENT
from slopecast.warning.default.symptoms import FAULTS
from slopecast.warning.status import Status
from slopecast.watch.action_plan import COLUMNS, rule_history
from slopecast.watch.slope import Slope, Station

EVENT_COLUMNS = ["station", "kind", "level", "rule", "from", "to", "days", "peak", "open_at_end"]


@dataclass(frozen=True)
class PeriodSummary:
    """`stations` has a row for each station, and `events` one for each alarm or exceedance."""

    first: pd.Timestamp
    last: pd.Timestamp
    stations: pd.DataFrame
    events: pd.DataFrame

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Both, by name."""
        return {"stations": self.stations, "events": self.events}


def period_summary(slope: Slope, first: pd.Timestamp, last: pd.Timestamp) -> PeriodSummary:
    """From a slope as judged at `last`. Each level is the one given from the readings up to it."""
    last, rows, events = _no_later_than_now(slope, last), [], []
    if last <= first:
        raise SlopecastError(f"the period from {first:%Y-%m-%d} has not yet begun")
    for station in (*slope.stations, *slope.retired):
        row: dict[str, object] = {"station": station.label}
        if station.status:
            history = station.status.history_until(last).loc[first:]
            row |= _facts(station.status, history, first, last)
            events += _alarms(station, history) + _exceedances(station, station.status, history)
        rows.append(row | {"note": station.problem or ("retired" if station.retired else "")})
    table = pd.DataFrame(events, columns=EVENT_COLUMNS).sort_values("from", kind="stable")
    return PeriodSummary(first, last, pd.DataFrame(rows), table.reset_index(drop=True))


def _no_later_than_now(slope: Slope, last: pd.Timestamp) -> pd.Timestamp:
    """Days that have yet to come count for nothing."""
    records = [x.status.record for x in slope.members if x.status and not x.status.record.elapsed]
    return min(last, max((max(x.clock.now(), x.last_time) for x in records), default=last))


def _facts(
    status: Status, history: pd.DataFrame, first: pd.Timestamp, last: pd.Timestamp
) -> dict[str, float]:
    record = status.record
    readings = record.observations["displacement_mm"].dropna()
    within = readings.loc[first:last]
    # Movement counts from the last reading before the period, so successive periods add up.
    ends = pd.concat([readings[readings.index < first].tail(1), within])
    watched_until = min(last, record.retired_at or last)
    days = max(0.0, (watched_until - first) / DAY)
    row_days = _row_days(history.index, watched_until)
    level = history["level"].astype(float)
    # Between two readings that both came on time, the earlier one's level holds.
    level = level.where(history["condition"] != "no reading", level.ffill())
    at_level = {f"days_at_level_{n}": row_days[level == n].sum() for n in range(4)}
    read = row_days[history["condition"] != SILENT].sum()
    facts = {
        "movement_mm": ends.iloc[-1] - ends.iloc[0] if len(within) and len(ends) > 1 else np.nan,
        **_by_component(record, ends.index),
        "peak_mm_per_day": history["velocity_mm_per_day"].where(level.notna()).max(),
        "readings": len(within),
        "availability_percent": 100 * read / days if days else np.nan,
    }
    if "rain_mm" in record.readings:
        rain = status.whole_record.readings["rain_mm"].loc[first:last]
        facts["rain_mm"] = rain.sum(min_count=1)
        measured_days = rain.count() * record.interval_days
        facts["rain_measured_percent"] = min(100.0, 100 * measured_days / ((last - first) / DAY))
    unjudged = round(max(0.0, days - sum(at_level.values())), 3)
    return facts | at_level | {"days_without_a_level": unjudged}


def _by_component(record: Record, times: pd.Index) -> dict[str, float]:
    """How far a position went north, east and up, which `movement_mm` down the slide can hide."""
    components = record.observations.filter(COMPONENTS).loc[times]
    return components.ffill().diff().sum(min_count=1).to_dict()


def _row_days(times: pd.DatetimeIndex, last: pd.Timestamp) -> pd.Series:
    """The days from each row to the next, or to the end of the period."""
    ends = times[1:].append(pd.DatetimeIndex([last]))[: len(times)]
    return pd.Series((np.minimum(ends, last) - times) / DAY, times).clip(lower=0).round(6)


def _alarms(station: Station, history: pd.DataFrame) -> list[list]:
    level = history["level"].astype(float)
    rows = []
    for span, timing, still_on in _runs(level >= 1, level.notna()):
        highest, peak = level[span].max(), history["velocity_mm_per_day"][span].max()
        rows.append([station.label, "alarm", f"level {highest:.0f}", "", *timing, peak, still_on])
    return rows


def _exceedances(station: Station, status: Status, history: pd.DataFrame) -> list[list]:
    record: Record = status.whole_record
    rows = []
    for level in station.plan.plan if station.plan else ():
        if not level.rules:
            continue
        found = {}
        for rule in level.rules:
            whole = rule_history(record, status.history["velocity_mm_per_day"], rule)
            found[rule] = whole.reindex(history.index)
            if rule.quantity not in COLUMNS:
                found[rule] = found[rule].mask(history["condition"].isin(FAULTS))
        together = pd.concat([x["met"] for x in found.values()], axis=1).eq(1).all(axis=1)
        for rule, state in found.items():
            met = state["met"].eq(1) if level.needs == "any" else together
            for span, timing, still_on in _runs(met, state["met"].notna()):
                values = state["value"][span]
                peak = values.min() if rule.quantity == "water_below_m" else values.max()
                rows.append(
                    [station.label, "exceedance", level.name, str(rule), *timing, peak, still_on]
                )
    return rows


def _runs(on: pd.Series, known: pd.Series) -> list[tuple[slice, tuple, bool]]:
    """Each unbroken run: its times, its (from, to, days), and whether it was never seen to end.

    A time at which nothing is known does not break a run.
    """
    carried = on.astype(float).where(known).ffill().to_numpy() == 1
    runs = []
    for start, end in spells(carried):
        times = on.index[start:end][on.iloc[start:end]]
        ended = on.index[end] if end < len(on) else times[-1]
        timing = times[0], times[-1], round((ended - times[0]) / DAY, 3)
        runs.append((slice(times[0], times[-1]), timing, bool(end == len(on))))
    return runs
