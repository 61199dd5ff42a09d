"""How good forecasts were, on the targets that all the models compared have in common."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slopecast.errors import SlopecastError, TooShort
from slopecast.evaluation.origins import attrs_to_column
from slopecast.records.record import Record
from slopecast.series.coverage import COVERAGE
from slopecast.series.noise import SMALLEST_STEP_MM

SCORES = ("rmse_mm", "mae_mm", "mape_percent", "r2", "skill")
MOVING_SIGMAS = 3.0
"""A target that rose by more than this many times the reading noise counts as moving."""
TARGET = ["station", "origin", "lead"]
"""The columns that say what a forecast is for."""
SAME_READING_MM = 0.1
"""Two frames' readings of one target may differ by this, since a CSV file rounds them."""


class Terms(NamedTuple):
    """The sums behind `SCORES`, or what each forecast adds to them."""

    forecasts: np.ndarray
    squared_error: np.ndarray
    absolute_error: np.ndarray
    share_of_reading: np.ndarray
    nonzero_readings: np.ndarray
    squared_departure: np.ndarray
    squared_movement: np.ndarray

    @classmethod
    def of(
        cls, read: np.ndarray, forecast: np.ndarray, at_origin: ArrayLike, mean: ArrayLike
    ) -> Self:
        """Those of each forecast, from its reading, that at its origin, and the mean reading."""
        error, nonzero = np.abs(forecast - read), read != 0
        share = error / np.where(nonzero, np.abs(read), np.inf)
        departure, movement = read - mean, read - at_origin
        return cls(np.ones(len(read)), error**2, error, share, nonzero, departure**2, movement**2)

    @classmethod
    def by_group(cls, rows: pd.DataFrame, groups: ArrayLike) -> Self:
        """The sums over each group of `common_targets`. Groups are numbered from 0."""
        # Each station has its own mean, or the distance between two would flatter R².
        mean = rows.groupby("station")["observed_mm"].transform("mean").to_numpy()
        read, forecast, at_origin = rows[["observed_mm", "forecast_mm", "origin_mm"]].to_numpy().T
        each = cls.of(read, forecast, at_origin, mean)
        return cls(*(np.bincount(np.asarray(groups), term) for term in each))

    def scores(self) -> dict[str, np.ndarray]:
        """`SCORES`, once the terms are summed. An undefined score is NaN.

        R² is 1 - Σe² / Σ(y - ȳ)², and skill is 1 - RMSE / the RMSE of "no movement". MAPE leaves
        out readings of zero.
        """

        def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
            return part / np.where(whole > SMALLEST_STEP_MM**2, whole, np.nan)

        return {
            "rmse_mm": np.sqrt(ratio(self.squared_error, self.forecasts)),
            "mae_mm": ratio(self.absolute_error, self.forecasts),
            "mape_percent": 100 * ratio(self.share_of_reading, self.nonzero_readings),
            "r2": 1 - ratio(self.squared_error, self.squared_departure),
            "skill": 1 - np.sqrt(ratio(self.squared_error, self.squared_movement)),
        }


def accuracy(
    observed: ArrayLike, forecast: ArrayLike, at_origin: ArrayLike | None = None
) -> dict[str, float]:
    """`SCORES` and Pearson's r of the complete pairs. Skill needs the readings `at_origin`.

    >>> scores = accuracy([10, 20, 30], [11, 21, 31])
    >>> [round(scores[name], 3) for name in ("rmse_mm", "mape_percent", "r2", "r")]
    [1.0, 6.111, 0.985, 1.0]
    """
    pairs = np.array([np.ravel(observed), np.ravel(forecast)], float)
    complete = ~np.isnan(pairs).any(axis=0)
    read, expected = pairs[:, complete]
    before = np.nan if at_origin is None else np.ravel(at_origin)[complete]
    terms = Terms.of(read, expected, before, read.mean() if len(read) else np.nan)
    scores = {name: float(x) for name, x in Terms(*map(np.sum, terms)).scores().items()}
    if at_origin is None:
        del scores["skill"]
    varies = len(read) and np.ptp(read) > 0 and np.ptp(expected) > 0
    return scores | {"r": float(np.corrcoef(read, expected)[0, 1]) if varies else np.nan}


def common_targets(backtests: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The rows of `backtests` whose target was read, is fit to score, and has every forecast.

    They gain the columns `model`, `seed` and `station`, and each run's are in the same order.
    """
    rows = pd.concat([_run_rows(name, frame) for name, frame in backtests.items()])
    stations = rows.groupby(["model", "seed"])["station"].nunique()
    if (lacking := stations < rows["station"].nunique()).any():
        raise SlopecastError(f"{lacking.idxmax()[0]} lacks a station, or some of its seeds do")
    runs = len(stations)
    rows = rows[rows.pop("fit_to_score")].reset_index(drop=True)
    rows = rows[rows.groupby(TARGET)["model"].transform("size") == runs]
    if rows.empty:
        raise TooShort("there is no reading against which to score every model")
    readings = rows.groupby(TARGET)["observed_mm"]
    if (readings.max() - readings.min() > SAME_READING_MM).any():
        raise SlopecastError(
            "the backtests have different readings for one time; "
            "to pool stations, give each model a dictionary by station"
        )
    return rows.assign(origin_mm=rows.groupby(TARGET)["origin_mm"].transform("first"))


def skipped_targets(backtests: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """By lead and model, how many targets that model left out and another one forecast."""
    rows = pd.concat([_run_rows(name, frame) for name, frame in backtests.items()])
    given = rows.set_index([*TARGET, "model", "seed"])["fit_to_score"]
    given = given.unstack(["model", "seed"], fill_value=False)
    by_every_seed = given[given.any(axis=1)].T.groupby("model").all().T
    return (~by_every_seed).groupby("lead").sum()


def _run_rows(name: str, frame: pd.DataFrame) -> pd.DataFrame:
    """A model's rows by seed and target. A frame made by hand may lack `origin_mm`."""
    frame = attrs_to_column(frame)
    fit_to_score = frame.filter(["observed_mm", "forecast_mm", "origin_mm"]).notna().all(axis=1)
    lacking = {"seed": 0, "station": "", "origin_mm": np.nan}
    lacking = {column: value for column, value in lacking.items() if column not in frame}
    rows = frame.assign(model=name, fit_to_score=fit_to_score, **lacking)
    if rows.duplicated(["seed", *TARGET]).any():
        raise SlopecastError(
            f"{name} has several forecasts for one origin and lead; give one protocol at a "
            "time, seeds as a list, and stations as a dictionary"
        )
    return rows.sort_values(["seed", *TARGET])


def shared_targets(record: Record, backtests: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """`common_targets` on one record, with how far each target had moved since its origin.

    That is `moved_mm`, and `moving` says that it exceeds three times the noise.
    """
    rows = common_targets(backtests)
    moved = rows["observed_mm"] - rows["origin_mm"]
    noise = record.noise[rows["origin"]].to_numpy()
    return rows.assign(moved_mm=moved, moving=moved > MOVING_SIGMAS * noise)


def score(
    record: Record, backtests: Mapping[str, pd.DataFrame], by: str | None = None
) -> pd.DataFrame:
    """One row of scores for each model, or for each model and `by` ("lead", "moving", "seed").

    The columns are `targets`, `SCORES`, `coverage` and `interval_score_mm`.
    """
    rows = shared_targets(record, backtests)
    read, lower, upper = rows["observed_mm"], rows["lower_mm"], rows["upper_mm"]
    rows = rows.assign(
        coverage=read.between(lower, upper).astype(float).where(lower.notna() & upper.notna()),
        interval_score_mm=interval_score(read, lower, upper),
    )
    groups = rows.groupby(["model", by] if by else "model", sort=False)
    of_intervals = groups[["coverage", "interval_score_mm"]].mean()
    scores = Terms.by_group(rows, groups.ngroup()).scores()
    return pd.DataFrame({"targets": groups.size()} | scores).join(of_intervals)


def interval_score(observed: pd.Series, lower: pd.Series, upper: pd.Series) -> pd.Series:
    """The width of a 90% interval, plus 20 times the distance by which it misses (Winkler)."""
    miss = (observed - observed.clip(lower, upper)).abs()
    return upper - lower + 2 / (1 - COVERAGE) * miss
