"""Scenarios against a simulator's truth: the same slope is run again under each plan.

The slopes follow the viscous creep of `datasets/creep.py`, which the network's simulator lacks.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from forecast_cases import HELD_OUT_SEED
from page import publish

from slopecast.datasets.creep import monsoon_rain, rain_pressure, viscous_creep
from slopecast.datasets.stand_ins import reservoir_slope
from slopecast.forecasting.outlook import outlook
from slopecast.records.record import Record
from slopecast.series.reservoir import linear_reservoir

GRIDS = {"monthly": "MS", "daily": "D"}
PLAN_DAYS, DRAWDOWN_M = 120, 20
NOTICEABLE = 0.05
"""Pairs of plans whose true movements differ by less than this share of a year's are left out."""


class Slope:
    """Five to nine years of a reservoir slope, up to a winter with the reservoir full."""

    def __init__(self, seed: int) -> None:
        self.rng = rng = np.random.default_rng([4, seed])
        self.end = pd.Timestamp(2014 + seed % 5, 1 + seed % 3, 1)
        time = pd.date_range("2009-01-01", "2020-06-30", name="time")
        monthly = reservoir_slope(seed).readings["level_m"].shift(14, freq="D")
        level = monthly.resample("D").interpolate().reindex(time).to_numpy()
        level = level + 14 * linear_reservoir(np.r_[0, rng.normal(size=len(time) - 1)], 30)
        rain = monsoon_rain(time, rng.uniform(700, 1600), rng)
        self.water = pd.DataFrame({"rain_mm": rain, "level_m": level}, time)
        self.times = rng.uniform([0.5, 8, 15], [8, 50, 70])
        self.weights = rng.uniform(0.4, 1.2, 2) / self._loads(self.water).std(axis=0)
        self.limit = np.quantile(self._loads(self.water) @ self.weights, rng.uniform(0.3, 0.8))
        self.wander = np.exp(2 * linear_reservoir(np.r_[0, rng.normal(size=len(time) - 1)], 40))
        self.year_mm = rng.uniform(100, 500)
        self.factor = 1.0
        self.factor = self.year_mm / 365 / self.speed(self.water).mean()

    def _loads(self, water: pd.DataFrame) -> np.ndarray:
        soak, drain, lag = self.times
        head = linear_reservoir(water["level_m"], lag) - water["level_m"]
        return np.column_stack([rain_pressure(water["rain_mm"].to_numpy(), soak, drain), head])

    def speed(self, water: pd.DataFrame) -> pd.Series:
        creep = viscous_creep(self._loads(water) @ self.weights - self.limit) + 0.05
        return pd.Series(self.factor * creep * self.wander, water.index)

    def record(self, grid: str) -> Record:
        past = self.water.index < self.end
        moved = self.speed(self.water)[past].cumsum().resample(grid).last()
        readings = on_grid(self.water[past], grid)
        readings.insert(0, "displacement_mm", moved + self.rng.normal(0, 1.5, len(moved)))
        return Record(readings)

    def plans(self) -> dict[str, pd.DataFrame]:
        ahead = self.water.loc[self.end :].iloc[:PLAN_DAYS]
        full, day = self.water["level_m"][: self.end].iloc[-2], np.arange(1, PLAN_DAYS + 1)
        levels = {"held": full + 0 * day, "drawn down": full - DRAWDOWN_M * (day / 60).clip(max=1)}
        plans = {name: pd.DataFrame({"level_m": x}, ahead.index) for name, x in levels.items()}
        return plans | {"no rain": 0 * ahead[["rain_mm"]], "heavy rain": 2 * ahead[["rain_mm"]]}

    def moved(self, plan: pd.DataFrame, days: int) -> float:
        """The true movement; after the plan, the water returns to its own course in 90 days."""
        water, (column,) = self.water.copy(), plan.columns
        later = water.index > plan.index[-1]
        departure = (plan[column] - water[column])[plan.index[-1]] * (column == "level_m")
        water.loc[later, column] += departure * np.exp(-np.arange(1, later.sum() + 1) / 90)
        water.update(plan)
        return self.speed(water)[self.end :].iloc[:days].sum()


def on_grid(water: pd.DataFrame, grid: str) -> pd.DataFrame:
    return water.resample(grid).agg({x: "sum" if x == "rain_mm" else "mean" for x in water})


def effects(seeds: range) -> Iterator[dict[str, object]]:
    """For each slope and driver, the forecast and the true difference between two plans."""
    pairs = {"water level": ("drawn down", "held"), "rain": ("heavy rain", "no rain")}
    for seed in seeds:
        slope = Slope(seed)
        plans = slope.plans()
        for name, grid in GRIDS.items():
            record = slope.record(grid)
            ahead = outlook(record, plans={key: on_grid(x, grid) for key, x in plans.items()})
            days = round(len(ahead.unplanned) * record.interval_days)
            for driver, (more, less) in pairs.items():
                true = slope.moved(plans[more], days) - slope.moved(plans[less], days)
                ends = {key: rows["forecast_mm"].iloc[-1] for key, rows in ahead.scenarios.items()}
                forecast = ends.get(more, np.nan) - ends.get(less, np.nan)
                if true > NOTICEABLE * slope.year_mm:
                    yield {"Readings": name, "Driver": driver, "ratio": forecast / true}


def main() -> None:
    def summary(ratio: pd.Series) -> pd.Series:
        shown = ratio.dropna()
        low, middle, high = shown.quantile([0.1, 0.5, 0.9])
        return pd.Series(
            {
                "Slopes": len(ratio),
                "Scenarios shown": len(shown),
                "Right sign": (shown > 0).sum(),
                "Forecast / true effect, median": f"{middle:.2f}" if len(shown) else "",
                "10% to 90%": f"{low:.2f} to {high:.2f}" if len(shown) else "",
            }
        )

    groups = pd.DataFrame(effects(range(HELD_OUT_SEED, HELD_OUT_SEED + 30))).groupby(
        ["Readings", "Driver"], sort=False
    )
    publish("scenarios", groups["ratio"].apply(summary).unstack(sort=False))
