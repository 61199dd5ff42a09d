"""How good forecasts were, on the targets that all the models compared have in common."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slopecast.errors import TooShort
from slopecast.forecasting.intervals import COVERAGE
from slopecast.records.past import reading_noise
from slopecast.records.record import Record

MOVING_SIGMAS = 3.0


def accuracy(observed: ArrayLike, forecast: ArrayLike) -> dict[str, float]:
    """RMSE, MAE, MAPE in per cent, R² = 1 - Σe² / Σ(y - ȳ)², and Pearson's r.

    Incomplete pairs are left out, and MAPE leaves out readings of zero. An undefined score is NaN.

    >>> scores = accuracy([10, 20, 30], [11, 21, 31])
    >>> [round(scores[name], 3) for name in ("rmse_mm", "mape_percent", "r2", "r")]
    [1.0, 6.111, 0.985, 1.0]
    """
    pairs = pd.DataFrame({"y": np.ravel(observed), "f": np.ravel(forecast)}, dtype=float).dropna()
    y, f = pairs["y"], pairs["f"]
    error = (f - y).abs()
    return {
        "rmse_mm": float(np.sqrt((error**2).mean())),
        "mae_mm": float(error.mean()),
        "mape_percent": float(100 * (error / y.abs())[y != 0].mean()),
        "r2": float(1 - (error**2).mean() / y.var(ddof=0)) if y.nunique() > 1 else np.nan,
        "r": float(pairs.corr().iloc[0, 1]),
    }


def shared_targets(record: Record, backtests: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The rows of all `backtests` that can be scored, with a `model` column.

    A target counts if it was read, is no spike in hindsight, lies on the same side of every
    restart as its origin, and every model forecast it. `moved_mm` is its change since the origin,
    which is the error of persistence, and `moving` says that this exceeds three times the noise.
    """
    rows = pd.concat([frame.assign(model=name) for name, frame in backtests.items()])
    rows = rows.dropna(subset=["observed_mm", "forecast_mm"]).reset_index(drop=True)
    origin, target = (record.time.get_indexer(rows[column]) for column in ("origin", "time"))
    restarts = record.breaks.cumsum().to_numpy()
    rows["moved_mm"] = rows["observed_mm"] - record.displacement.to_numpy()[origin]
    rows["moving"] = rows["moved_mm"] > MOVING_SIGMAS * reading_noise(record).to_numpy()[origin]
    shared = rows.groupby(["origin", "lead"])["model"].transform("size") == len(backtests)
    rows = rows[shared & (restarts[origin] == restarts[target]) & ~record.spikes.to_numpy()[target]]
    if rows.empty:
        raise TooShort(f"{record.label} has no reading against which to score every model")
    return rows


def score(
    record: Record, backtests: Mapping[str, pd.DataFrame], by: str | None = None
) -> pd.DataFrame:
    """One row of scores for each model, or for each model and `by` ("lead" or "moving").

    The columns are `targets`, those of `accuracy`, `skill` (1 - RMSE / persistence's RMSE),
    `coverage` and `interval_score_mm`.
    """
    groups = shared_targets(record, backtests).groupby(["model", by] if by else "model", sort=False)
    return groups.apply(summarise, include_groups=False).astype({"targets": int})


def summarise(rows: pd.DataFrame) -> pd.Series:
    """The scores of one model's rows of `shared_targets`."""
    scores = accuracy(rows["observed_mm"], rows["forecast_mm"])
    persistence_rmse = np.sqrt((rows["moved_mm"] ** 2).mean())
    bounded = rows.dropna(subset=["lower_mm", "upper_mm"])
    y, lower, upper = bounded["observed_mm"], bounded["lower_mm"], bounded["upper_mm"]
    return pd.Series(
        {
            "targets": len(rows),
            **scores,
            "skill": 1 - scores["rmse_mm"] / persistence_rmse if persistence_rmse else np.nan,
            "coverage": y.between(lower, upper).mean(),
            "interval_score_mm": interval_score(y, lower, upper).mean(),
        }
    )


def interval_score(observed: pd.Series, lower: pd.Series, upper: pd.Series) -> pd.Series:
    """The width of a 90% interval, plus 20 times the distance by which it misses (Winkler)."""
    miss = (observed - observed.clip(lower, upper)).abs()
    return upper - lower + 2 / (1 - COVERAGE) * miss
