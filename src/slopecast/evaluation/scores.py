"""How good forecasts were, on the targets that all the models compared have in common."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slopecast.errors import TooShort
from slopecast.records.record import Record
from slopecast.series.coverage import COVERAGE

SIGNIFICANCE = 0.05
MOVING_SIGMAS = 3.0
"""A target that rose by more than this many times the reading noise counts as moving."""


def accuracy(observed: ArrayLike, forecast: ArrayLike) -> dict[str, float]:
    """RMSE, MAE, MAPE in per cent, R² = 1 - Σe² / Σ(y - ȳ)², and Pearson's r.

    Incomplete pairs are left out, and MAPE leaves out readings of zero. An undefined score is NaN.

    >>> scores = accuracy([10, 20, 30], [11, 21, 31])
    >>> [round(scores[name], 3) for name in ("rmse_mm", "mape_percent", "r2", "r")]
    [1.0, 6.111, 0.985, 1.0]
    """
    from sklearn import metrics  # takes a second to import, which `forecast` should not pay

    pairs = pd.DataFrame({"y": np.ravel(observed), "f": np.ravel(forecast)}, dtype=float).dropna()
    scores = dict.fromkeys(("rmse_mm", "mae_mm", "mape_percent", "r2", "r"), np.nan)
    if pairs.empty:
        return scores
    read, expected = pairs.to_numpy().T
    scores["rmse_mm"] = metrics.root_mean_squared_error(read, expected)
    scores["mae_mm"] = metrics.mean_absolute_error(read, expected)
    if (nonzero := read != 0).any():
        share = metrics.mean_absolute_percentage_error(read[nonzero], expected[nonzero])
        scores["mape_percent"] = 100 * share
    if np.ptp(read) > 0:
        scores["r2"] = metrics.r2_score(read, expected)
    scores["r"] = pairs.corr().iloc[0, 1]
    return {name: float(value) for name, value in scores.items()}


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
    rows["moving"] = rows["moved_mm"] > MOVING_SIGMAS * record.noise.to_numpy()[origin]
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
    return groups.apply(_summarise, include_groups=False).astype({"targets": int})


def _summarise(rows: pd.DataFrame) -> pd.Series:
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


def against_rivals(
    record: Record, backtests: Mapping[str, pd.DataFrame], model: str = "default"
) -> pd.DataFrame:
    """By rival and lead: `model`'s RMSE over the rival's, and the p-value of the difference."""
    rows = shared_targets(record, backtests)
    rows = rows.assign(loss=(rows["forecast_mm"] - rows["observed_mm"]) ** 2)
    found = []
    for lead, group in rows.groupby("lead"):
        loss = group.pivot(index="origin", columns="model", values="loss")
        at = record.time.get_indexer(loss.index)
        overlap = int((np.searchsorted(at, at + lead) - np.arange(len(at))).max())
        found += [
            (
                rival,
                lead,
                np.sqrt(loss[model].sum() / (loss[rival].sum() or np.nan)),
                diebold_mariano((loss[model] - loss[rival]).to_numpy(), overlap),
            )
            for rival in backtests
            if rival != model
        ]
    table = pd.DataFrame(found, columns=["rival", "lead", "rmse_ratio", "p_value"])
    return table.set_index(["rival", "lead"])


def diebold_mariano(differences: np.ndarray, overlap: int = 1) -> float:
    """The two-sided p-value that a series of loss differences has mean zero; NaN if too few.

    `overlap` successive forecasts share readings. The variance of the mean comes from the series'
    B slowest cosines, and the statistic is then Student's with B degrees of freedom. B is
    0.4 n^(2/3) (Lazarus, Lewis, Stock and Watson 2018), or fewer where overlap would bias it.
    """
    from scipy.fft import dct
    from scipy.stats import t

    count = len(differences)
    if count < 4 * overlap or np.ptp(differences) == 0:
        return np.nan
    cosines = max(1, int(min(0.4 * count ** (2 / 3), count / (3 * overlap))))
    mean_term, *terms = dct(differences, norm="ortho")[: cosines + 1]
    variance = np.mean(np.square(terms))
    return float(2 * t.sf(abs(mean_term) / np.sqrt(variance), cosines)) if variance else np.nan
