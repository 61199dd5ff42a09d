"""From a site's files and keys to a `Record`."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records import drivers, headers
from slopecast.records.columns import MOVEMENT_KEYS
from slopecast.records.export import DRIVERS, Export, apart, naming, read_driver, read_movement
from slopecast.records.grid import (
    Grid,
    after,
    check_span,
    infer_interval,
    parse_interval,
    spell_interval,
)
from slopecast.records.movement import accumulated, downslope
from slopecast.records.record import DAY, Moment, Record
from slopecast.records.repairs import Repairs
from slopecast.records.simulate import stand_in
from slopecast.records.site import Site, each
from slopecast.records.spikes import hindsight_spikes


def read_record(path: str | PathLike | None = None, **site_keys: Any) -> Record:
    """Read one station. The keywords are the keys of a site in `params.yaml`.

    A CSV with `time` and `displacement_mm`, and perhaps `rain_mm` and `level_m`, needs none.

    >>> read_record(simulate="baijiabao", start="2010", end="2010").readings.shape
    (12, 3)
    """
    site = Site.checked(site_keys if path is None else site_keys | {"file": path})
    if bool(site.file) == bool(site.simulate):
        raise SlopecastError("a site needs either `file` or `simulate`")
    return _simulated(site.simulate, site) if site.simulate else understand(site)[0]


def understand(site: Site) -> tuple[Record, dict[str, Any]]:
    """A measured site's record, and the keys that would read it with nothing left to infer."""
    repairs = Repairs()
    export = read_movement(site, repairs)
    others = {name: read_driver(name, site, repairs) for name in DRIVERS if apart(name, site)}
    with naming(each(site.file)[-1]):
        assembly = _Assembly(site, export, repairs)
        record = assembly.record(others)
    return record, {key: value for key, value in assembly.keys.items() if value is not None}


def _simulated(name: str, site: Site) -> Record:
    record = stand_in(name, site.seed)
    span = _span(record, site.start, site.end)
    if len(record.readings.loc[span]) == 0:
        raise SlopecastError(f"{name} has no readings between `start` and `end`")
    truth = None if record.true_velocity is None else record.true_velocity.loc[span]
    label = site.label or record.label
    return replace(record, readings=record.readings.loc[span], true_velocity=truth, label=label)


def _span(clock: Record, first: Moment | None, last: Moment | None) -> slice:
    """From `first` to `last`. A bare date, month or year as `last` includes all of it."""
    start, end = (None if when is None else clock.moment(when) for when in (first, last))
    if not clock.elapsed and re.fullmatch(r"\d{4}(-\d\d?){0,2}", str(last)):
        end = pd.Period(str(last)).end_time.floor("us")
    if start is not None and end is not None and end < start:
        raise SlopecastError(f"the span from {first} to {last} ends before it starts")
    return slice(start, end)


class _Assembly:
    """Files one station's readings on a grid, and collects the keys that it had to infer."""

    def __init__(self, site: Site, export: Export, repairs: Repairs) -> None:
        self.site, self.export, self.repairs, self.keys = site, export, repairs, dict(export.keys)
        self.clock = Record(pd.DataFrame(), elapsed=bool(export.keys["time_unit"]))
        if site.plunge and "up_column" not in export.values:
            raise SlopecastError("a plunge needs north, east and up components")
        used = [key for key in MOVEMENT_KEYS if key != "up_column" or site.plunge]
        self.sensor = [key for key in used if key in export.values]
        measured = self._measured(export.local())
        given = site.interval and parse_interval(site.interval)
        self.interval = given or infer_interval(measured)
        self.values = self._on_clock(export).loc[_span(self.clock, site.start, site.end)]
        measured = self._measured(self.values)
        self.values = self.values.loc[measured[0] :]
        check_span(self.values.index, self.interval, elapsed=self.clock.elapsed)
        self.grid = Grid.starting(measured, self.interval)
        self.rows = self.grid.rows_of_readings(self.values.index)
        self.time = self.grid.index(self.rows[-1] + 1)
        self.keys["interval"] = spell_interval(self.interval)

    def record(self, others: dict[str, Export]) -> Record:
        readings = pd.DataFrame({"displacement_mm": self._displacement()})
        gauge = None
        if (rain := self._driver("rain", others)) is not None:
            readings["rain_mm"], gauge = self._rain(rain, own_file="rain" in others)
        if (level := self._driver("level", others)) is not None:
            readings["level_m"] = self._level(level, own_file="level" in others)
        spikes = hindsight_spikes(readings["displacement_mm"])
        self.repairs.note(spikes.index, "displacement_mm", "spike", spikes.to_numpy())
        last = max(self.time[-1], self.values.index[-1])
        first = _span(self.clock, self.site.start, None).start or min(
            self.time[0], self.export.values.index[0]
        )
        return Record(
            readings,
            self.site.label or self.site.station or Path(each(self.site.file)[-1]).stem,
            self.repairs.between(min(first, self.time[0]), last),
            rain_interval=gauge if gauge and gauge > self.interval else None,
            elapsed=self.clock.elapsed,
        )

    def _measured(self, values: pd.DataFrame) -> pd.DatetimeIndex:
        """The times at which displacement was read."""
        within = values.loc[_span(self.clock, self.site.start, self.site.end), self.sensor]
        if (times := within.dropna().index).empty:
            cropped = self.site.start is not None or self.site.end is not None
            where = " between `start` and `end`" if cropped else ""
            raise SlopecastError(f"{self.keys[self.sensor[0]]!r} has no readings{where}")
        return times

    def _on_clock(self, export: Export) -> pd.DataFrame:
        """By UTC where the station states its zone, but a day or month is the local one."""
        if self.interval >= DAY or self.export.ahead is None:
            return export.local()
        if export.ahead is None:
            return export.values.set_axis(export.values.index - self.export.ahead.iloc[0])
        return export.values

    def _displacement(self) -> pd.Series:
        sensor, note = self.values[self.sensor], self.repairs.note
        increments = self.site.increments
        if increments is None:
            increments = headers.says_increments(self.keys[self.sensor[0]])
        self.keys["increments"] = increments or None
        unknown = sensor.index[:0]
        if increments:
            sensor, unknown = accumulated(sensor)
        kept = sensor.notna().all(axis="columns")
        for first, last in self.site.exclude:
            span = _span(self.clock, first, last)
            note(kept.loc[span].index[kept.loc[span]], "displacement_mm", "excluded")
            kept.loc[span] = False
        if not kept.any():
            raise SlopecastError("`exclude` leaves no readings")
        sensor, rows = sensor[kept.to_numpy()], self.rows[kept.to_numpy()]
        last_of_row = np.diff(rows, append=rows[-1] + 1) > 0
        note(self.time[np.unique(rows[~last_of_row])], "displacement_mm", "merged")
        sensor, rows = sensor[last_of_row], rows[last_of_row]
        note(self.time[rows[self.grid.off_grid(sensor.index, rows)]], "displacement_mm", "retimed")

        def filed(times: list[pd.Timestamp] | pd.DatetimeIndex) -> pd.DatetimeIndex:
            """The row of the first reading at or after each time; NaT after the last."""
            return self.time[rows].insert(len(rows), pd.NaT)[sensor.index.searchsorted(times)]

        note(filed(unknown).dropna(), "displacement_mm", "restart")
        declared = filed(
            pd.DatetimeIndex([self.clock.moment(when) for when, _ in self.site.offsets])
        )
        offsets = [
            (at, size)
            for at, (_, size) in zip(declared, self.site.offsets, strict=True)
            if pd.notna(at)
        ]
        along, keys = downslope(sensor.set_axis(self.time[rows]), offsets, self.site, self.repairs)
        self.keys |= keys
        return along.reindex(self.time)

    def _driver(self, name: str, others: dict[str, Export]) -> pd.Series | None:
        """The rain or level as read, if there is any."""
        key = f"{name}_column"
        if name not in others:
            return self.values.get(key)
        other = others[name]
        self.keys = other.keys | {key: value for key, value in self.keys.items() if value}
        series = self._on_clock(other)[key]
        if bool(other.keys["time_unit"]) != self.clock.elapsed:
            raise SlopecastError(f"only one of the displacement and the {name} counts elapsed time")
        return series

    def _rows(self, times: pd.DatetimeIndex, *, own_file: bool) -> np.ndarray:
        """A value beside a displacement shares its row."""
        return (
            self.grid.rows(times) if own_file else self.rows[self.values.index.searchsorted(times)]
        )

    def _rain(self, rain: pd.Series, *, own_file: bool) -> tuple[np.ndarray, pd.Timedelta]:
        site, count = self.site, len(self.time)
        if site.rain_interval:
            gauge = parse_interval(site.rain_interval, "rain_interval")
        elif site.rain_kind == "events":
            gauge = DAY if rain.index.is_normalized else self.interval
        else:
            gauge = drivers.gauge_interval(rain)
        rain = drivers.reports_of(rain, gauge, self.repairs)
        kind = site.rain_kind or drivers.rain_kind(rain, self.keys["rain_column"])
        self.keys |= {"rain_kind": kind, "rain_interval": spell_interval(gauge)}
        reports = pd.Series(1.0, rain.index)
        if kind == "counter":  # rain during a gap cannot be dated, unless a row spans the gap
            waited = rain.index.to_series().diff()
            rain = drivers.counted_amounts(rain, self.repairs)
            rain = rain.where(waited <= max(1.6 * gauge, self.interval / 4))
            reports = (waited / gauge).round().clip(lower=1)
        elif self.keys["rain_unit"] == "mm/h":
            rain = rain * (gauge / pd.Timedelta(hours=1))
        if gauge > self.interval:
            totals = drivers.delayed_rain(rain, gauge, self.grid, count)
        else:
            lengths = after(self.time, self.interval) - self.time
            whole = gauge == self.interval or kind == "events"
            needed = np.ones(count) if whole else np.maximum(lengths // gauge, 1).to_numpy()
            rows = self._rows(rain.index, own_file=own_file)
            totals = drivers.summed_rain(rain, reports, rows, needed)
        if kind == "events":
            totals[np.isnan(totals) & (self.time >= rain.index.min())] = 0
        return totals, gauge

    def _level(self, level: pd.Series, *, own_file: bool) -> np.ndarray:
        """The mean of each row's readings."""
        level = level.dropna()
        times, every = level.index, infer_interval(level.index)
        if own_file and every > self.interval:
            times = drivers.known_at(times, every)
        means = level.groupby(self._rows(times, own_file=own_file)).mean()
        return means.reindex(range(len(self.time))).to_numpy()
