"""Double exponential smoothing of the trend (the paper's equations 2 to 6)."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.forecasting.paper.settings import Trend
from slopecast.series.rounding import rounded

WEIGHTS = np.linspace(1, 0.05, 20)


def smooth(
    values: np.ndarray, alpha: np.ndarray | float, gamma: np.ndarray | float
) -> tuple[np.ndarray, np.ndarray]:
    """Level S and slope b after each value, for one pair of weights or many at once.

    Sᵢ = α τᵢ + (1 - α)(Sᵢ₋₁ + bᵢ₋₁) and bᵢ = γ (Sᵢ - Sᵢ₋₁) + (1 - γ) bᵢ₋₁, from S₀ = τ₀ and
    b₀ = τ₁ - τ₀. A missing value is taken to be as forecast.

    >>> level, slope = smooth(np.array([0.0, 1, 4]), 0.5, 0.5)
    >>> float(level[-1]), float(slope[-1])
    (3.0, 1.5)
    """
    level, slope = np.empty((2, len(values), *np.shape(alpha)))
    level[0], slope[0] = values[0], np.nan_to_num(values[1] - values[0])
    for now in range(1, len(values)):
        expected = level[now - 1] + slope[now - 1]
        surprise = 0.0 if np.isnan(values[now]) else values[now] - expected
        level[now] = expected + alpha * surprise
        slope[now] = slope[now - 1] + alpha * gamma * surprise
    return level, slope


def with_trend(
    parts: pd.DataFrame, settings: Trend, fitted_until: pd.Timestamp | None = None
) -> pd.DataFrame:
    """Add `smoothed_mm`, `slope_mm`, `alpha`, `gamma`, and the `forecast_mm` made a step before.

    The trend h steps on is smoothed + h · slope. The weights are those of a grid that have the
    least squared one-step error up to `fitted_until` or, without it, up to each row.
    Values are rounded as the stages round them, so that a swarm takes the same path either way.
    """
    parts = rounded(parts)
    trend = parts["trend_mm"].loc[parts["trend_mm"].first_valid_index() :]
    if trend.count() < 3:
        raise TooShort("smoothing needs a trend of at least 3 steps")
    grids = [WEIGHTS if fixed is None else [fixed] for fixed in (settings.alpha, settings.gamma)]
    alpha, gamma = (grid.ravel() for grid in np.meshgrid(*grids))
    level, slope = smooth(trend.to_numpy(), alpha, gamma)
    errors = trend.to_numpy()[2:, None] - (level + slope)[1:-1]
    best = np.r_[0, 0, np.nancumsum(errors**2, axis=0).argmin(axis=1)]
    if fitted_until is not None:
        best[:] = best[max(0, trend.index.searchsorted(fitted_until, "right") - 1)]
    rows = np.arange(len(trend))
    fitted = {
        "smoothed_mm": level[rows, best],
        "slope_mm": slope[rows, best],
        "alpha": alpha[best],
        "gamma": gamma[best],
    }
    parts = parts.join(pd.DataFrame(fitted, trend.index).iloc[1:])  # b₀ has seen τ₁
    return rounded(parts.assign(forecast_mm=(parts["smoothed_mm"] + parts["slope_mm"]).shift()))


def both_trends(
    parts: Mapping[str, pd.DataFrame], settings: Trend, validation_from: pd.Timestamp
) -> dict[str, pd.DataFrame]:
    """Smooth each protocol's decomposition; the paper's weights come from its training span."""
    training_ends = validation_from - pd.Timedelta(seconds=1)
    return {
        "paper": with_trend(parts["paper"], settings, training_ends),
        "forward": with_trend(parts["forward"], settings),
    }


def trend_errors(trends: Mapping[str, pd.DataFrame], since: pd.Timestamp) -> pd.DataFrame:
    """The last weights, and the one-step RMSE since a time beside that of two plain baselines."""
    rows = {}
    for protocol, table in trends.items():
        trend = table["trend_mm"]
        errors = {
            "smoothing_rmse_mm": trend - table["forecast_mm"],
            "persistence_rmse_mm": trend.diff(),
            "last_slope_rmse_mm": trend.diff().diff(),
        }
        rmse = (pd.DataFrame(errors).loc[since:].dropna() ** 2).mean() ** 0.5
        rows[protocol] = pd.concat([table[["alpha", "gamma"]].iloc[-1], rmse])
    return pd.DataFrame(rows).T.rename_axis("protocol")
