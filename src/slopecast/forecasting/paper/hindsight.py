"""A hybrid under the paper protocol, which lets the future in."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.forecasting.backtest import backtest_frame
from slopecast.forecasting.paper.periodic import (
    FEWEST_SAMPLES,
    Recent,
    examples,
    periodic_ahead,
    scaled_fit,
)
from slopecast.forecasting.paper.settings import HybridSettings
from slopecast.forecasting.paper.trend import trend_ahead, with_trend
from slopecast.forecasting.task import Task
from slopecast.records.record import Record
from slopecast.series.coverage import COVERAGE

INTERVAL_SIGMAS = NormalDist().inv_cdf((1 + COVERAGE) / 2)


@dataclass(frozen=True)
class PaperRun:
    """One hybrid's forecasts from every origin of a record that was decomposed whole."""

    rows: pd.DataFrame
    """The frame of `backtest`, with the `denoised_mm` that the paper scores against, its value at
    the origin in `denoised_origin_mm`, and the `periodic_mm` beside its `periodic_forecast_mm`."""
    progress: np.ndarray
    """The best validation RMSE after each round of the learner's tuning."""
    round_name: str

    @property
    def against_denoised(self) -> pd.DataFrame:
        """`rows`, with the denoised series in place of the readings."""
        rows = self.rows
        return rows.assign(observed_mm=rows["denoised_mm"], origin_mm=rows["denoised_origin_mm"])


def as_published(
    settings: HybridSettings,
    record: Record,
    parts: pd.DataFrame,
    validation_from: pd.Timestamp,
    test_from: pd.Timestamp,
    horizon: int = 1,
) -> PaperRun:
    """Fit on the training span, tune on the validation span, and forecast with observed drivers.

    `parts` is the record's decomposition `with_hindsight`. An interval is a multiple of the RMSE
    before the test span, as the paper's bands are.
    """
    training, parts = settings.training, with_trend(parts, settings.trend, validation_from)
    table = examples(record, parts, training)
    predicted_at = record.time[table.index.to_numpy(int) + 1]
    fitted_on = table[predicted_at < validation_from].tail(training.history)
    tuned_on = table[(predicted_at >= validation_from) & (predicted_at < test_from)]
    if len(fitted_on) < FEWEST_SAMPLES or tuned_on.empty:
        raise TooShort(f"a hybrid needs {FEWEST_SAMPLES} steps to fit on, and more to tune on")
    fit = scaled_fit(settings, pd.concat([fitted_on, tuned_on]), len(fitted_on), len(fitted_on))

    origins = np.flatnonzero(parts["periodic_mm"].notna())
    task = Task(record, origins, horizon, 0, drivers_observed=True)
    periodic = periodic_ahead(fit, training, Recent.of(task, parts, training), horizon)
    forecast = trend_ahead(parts, settings.trend, origins, horizon) + periodic
    parts = parts.reindex(task.time)
    denoised = (parts["trend_mm"] + parts["periodic_mm"]).to_numpy()
    before_test = task.time.to_numpy()[task.targets] < test_from
    errors = pd.DataFrame(forecast - denoised[task.targets]).where(before_test)
    reach = INTERVAL_SIGMAS * np.sqrt((errors**2).mean().to_numpy())
    rows = backtest_frame(task, forecast, forecast - reach, forecast + reach).assign(
        denoised_mm=denoised[task.targets].ravel(),
        denoised_origin_mm=denoised[origins].repeat(horizon),
        periodic_mm=parts["periodic_mm"].to_numpy()[task.targets].ravel(),
        periodic_forecast_mm=periodic.ravel(),
    )
    return PaperRun(rows, fit.progress, fit.round_name)
