"""The trend's forecast: by double exponential smoothing (the paper's equations 2 to 6), by its
last slope, or by the user's function."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.forecasting.paper.settings import Trend
from slopecast.parts import checked_numbers, own_function
from slopecast.series.rounding import rounded

SMOOTHING_METHODS = ("des", "last-slope")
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
    parts: pd.DataFrame, settings: Trend, fitted_before: pd.Timestamp | None = None
) -> pd.DataFrame:
    """Add the trend's `forecast_mm`, made a step before, and the state of any smoothing.

    Values are rounded as the stages round them, so that a swarm takes the same path either way.
    """
    parts = rounded(parts)
    trend = parts["trend_mm"].loc[parts["trend_mm"].first_valid_index() :]
    if trend.count() < 3:
        raise TooShort("a forecast of the trend needs at least 3 steps of it")
    if settings.method in SMOOTHING_METHODS:
        parts = parts.join(_smoothing(trend, settings, fitted_before))
    next_step = trend_ahead(parts, settings, np.arange(len(parts)), horizon=1)[:, 0]
    return rounded(parts.assign(forecast_mm=pd.Series(next_step, parts.index).shift()))


def trend_ahead(
    parts: pd.DataFrame, settings: Trend, origins: np.ndarray, horizon: int
) -> np.ndarray:
    """The trend's forecast by origin and lead. A user's function is fed its own forecasts."""
    if settings.method in SMOOTHING_METHODS:
        level, slope = (parts[name].to_numpy()[origins] for name in ("smoothed_mm", "slope_mm"))
        return level[:, None] + np.outer(slope, np.arange(1, horizon + 1))
    function, trend = own_function(settings.method), parts["trend_mm"].to_numpy()
    ahead = np.full((len(origins), horizon), np.nan)
    for row, origin in zip(ahead, origins, strict=True):
        known = np.flatnonzero(~np.isnan(trend[: origin + 1]))
        if len(known) >= 2 and known[-1] == origin:
            past = np.interp(np.arange(known[0], origin + 1), known, trend[known])
            for lead in range(horizon):
                answer = function(np.append(past, row[:lead]))
                row[lead] = checked_numbers(settings.method, answer, (), (1,)).item()
    return ahead


def _smoothing(
    trend: pd.Series, settings: Trend, fitted_before: pd.Timestamp | None
) -> pd.DataFrame:
    """`smoothed_mm`, `slope_mm`, `alpha` and `gamma` after each value.

    The weights are those of a grid that have the least squared one-step error before
    `fitted_before` or, without it, up to each row. With α = γ = 1 the last slope goes on.
    """
    weights = (1.0, 1.0) if settings.method == "last-slope" else (settings.alpha, settings.gamma)
    grids = [WEIGHTS if fixed is None else [fixed] for fixed in weights]
    alpha, gamma = (grid.ravel() for grid in np.meshgrid(*grids))
    level, slope = smooth(trend.to_numpy(), alpha, gamma)
    errors = trend.to_numpy()[2:, None] - (level + slope)[1:-1]
    best = np.r_[0, 0, np.nancumsum(errors**2, axis=0).argmin(axis=1)]
    if fitted_before is not None:
        best[:] = best[max(0, trend.index.searchsorted(fitted_before) - 1)]
    rows = np.arange(len(trend))
    fitted = {
        "smoothed_mm": level[rows, best],
        "slope_mm": slope[rows, best],
        "alpha": alpha[best],
        "gamma": gamma[best],
    }
    return pd.DataFrame(fitted, trend.index).iloc[1:]  # b₀ has seen τ₁


def forecast_trend(
    parts: Mapping[str, pd.DataFrame], settings: Trend, validation_from: pd.Timestamp
) -> dict[str, pd.DataFrame]:
    """`with_trend` under each protocol. The paper's weights come from its training span."""
    return {
        "paper": with_trend(parts["paper"], settings, validation_from),
        "forward": with_trend(parts["forward"], settings),
    }


def trend_errors(trends: Mapping[str, pd.DataFrame], since: pd.Timestamp) -> pd.DataFrame:
    """The last weights, and the one-step RMSE since a time beside that of two plain baselines."""
    rows = {}
    for protocol, table in trends.items():
        trend = table["trend_mm"]
        errors = {
            "forecast_rmse_mm": trend - table["forecast_mm"],
            "persistence_rmse_mm": trend.diff(),
            "last_slope_rmse_mm": trend.diff().diff(),
        }
        rmse = (pd.DataFrame(errors).loc[since:].dropna() ** 2).mean() ** 0.5
        rows[protocol] = pd.concat([table.reindex(columns=["alpha", "gamma"]).iloc[-1], rmse])
    return pd.DataFrame(rows).T.rename_axis("protocol")
