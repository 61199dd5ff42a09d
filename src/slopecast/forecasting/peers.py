"""General-purpose forecasters to measure against. They need the `peers` extra."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from statistics import NormalDist
from types import ModuleType
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from tqdm import tqdm

from slopecast import parallel
from slopecast.errors import SlopecastError
from slopecast.forecasting.baselines import persistence
from slopecast.forecasting.task import Task
from slopecast.series.calendar import MONTH

CONTEXT = 512
"""The intervals of history that a peer is shown."""
FEWEST_READINGS = 10
CHRONOS_WEIGHTS = "amazon/chronos-2"
TIMESFM_WEIGHTS = "google/timesfm-2.5-200m-pytorch"
BATCH = 16


@dataclass(frozen=True)
class Peer:
    """A forecaster of one series, run on displacement or on its increments.

    Bounds on increments are summed, which takes their errors to be fully correlated.
    """

    predict: Callable[[Task, list[pd.DataFrame]], np.ndarray]
    """From each origin's history to an array of origins, (forecast, lower, upper) and leads."""
    increments: bool
    covariates: bool = False
    """Whether it is shown the rain, the water level and that level's change."""

    costly: ClassVar[bool] = True
    own_intervals: ClassVar[bool] = True

    def __call__(self, task: Task) -> np.ndarray:
        histories = [self._history(task, origin) for origin in task.origins]
        enough = np.array([past["target"].count() >= FEWEST_READINGS for past in histories])
        answer = np.full((len(histories), 3, task.horizon), np.nan)
        if enough.any():
            answer[enough] = self.predict(task, [histories[i] for i in np.flatnonzero(enough)])
        moved = answer.cumsum(axis=2) if self.increments else answer
        return persistence(task) + moved.swapaxes(0, 1)

    def _history(self, task: Task, origin: int) -> pd.DataFrame:
        past = task.record.readings.iloc[max(0, origin + 1 - CONTEXT) : origin + 1].copy()
        position = past.pop("displacement_mm")
        target = position.diff() if self.increments else position - position.iloc[-1]
        return (_with_change(past) if self.covariates else past[[]]).assign(target=target)


def _with_change(drivers: pd.DataFrame) -> pd.DataFrame:
    """Drawdown moves a reservoir slope more than the level does, so a peer gets both."""
    if "level_m" not in drivers:
        return drivers
    return drivers.assign(level_change_m=drivers["level_m"].diff())


def auto_ets(task: Task, histories: list[pd.DataFrame]) -> np.ndarray:
    """Statsforecast's AutoETS, refitted at each origin, with a yearly season on monthly records."""
    _extra("statsforecast")
    season = task.record.steps(12 * MONTH) if task.record.interval >= MONTH else 1
    filled = [past["target"].interpolate().dropna().to_numpy() for past in histories]
    fit = partial(_ets, season=season, horizon=task.horizon)
    return np.array(parallel.run(fit, filled, "AutoETS", brief=len(filled) < 100))


def _ets(series: np.ndarray, season: int, horizon: int) -> list[np.ndarray]:
    model = _extra("statsforecast.models").AutoETS(season_length=season)
    answer = model.forecast(series, horizon, level=[90])
    return [answer[key] for key in ("mean", "lo-90", "hi-90")]


def chronos_2(task: Task, histories: list[pd.DataFrame]) -> np.ndarray:
    """Chronos-2, zero-shot."""
    predict = partial(
        _chronos().predict_quantiles,
        prediction_length=task.horizon,
        quantile_levels=[0.5, 0.05, 0.95],
    )
    inputs = [_chronos_input(task, past) for past in histories]
    batches = [inputs[i : i + BATCH] for i in range(0, len(inputs), BATCH)]
    answers = [predict(batch)[0] for batch in tqdm(batches, "Chronos-2", delay=1, leave=False)]
    return np.array([quantiles[0].numpy().T for batch in answers for quantiles in batch])


def _chronos_input(task: Task, past: pd.DataFrame) -> dict[str, Any]:
    drivers = past.columns.drop("target")
    known = {name: past[name].to_numpy(copy=True) for name in drivers}
    given = {"target": past["target"].to_numpy(copy=True), "past_covariates": known}
    if task.drivers_observed and len(drivers):
        ahead = pd.date_range(past.index[-1], periods=task.horizon + 1, freq=past.index.freq)
        future = _with_change(task.record.readings.reindex(ahead)).iloc[1:]
        given["future_covariates"] = {name: future[name].to_numpy(copy=True) for name in drivers}
    return given


def timesfm(task: Task, histories: list[pd.DataFrame]) -> np.ndarray:
    """TimesFM 2.5, zero-shot. Its widest range is 80%, which is widened as for normal errors."""
    model = _timesfm()
    model.compile(
        _extra("timesfm").ForecastConfig(
            max_context=CONTEXT,
            max_horizon=task.horizon,
            per_core_batch_size=BATCH,
            normalize_inputs=True,
            use_continuous_quantile_head=True,
            fix_quantile_crossing=True,
        )
    )
    filled = [past["target"].interpolate().dropna().to_numpy(copy=True) for past in histories]
    _, deciles = model.forecast(task.horizon, filled)
    middle, lower, upper = (deciles[:, :, decile] for decile in (5, 1, 9))
    widen = NormalDist().inv_cdf(0.95) / NormalDist().inv_cdf(0.9)
    bounds = [middle + widen * (bound - middle) for bound in (lower, upper)]
    return np.stack([middle, *bounds], axis=1)


@cache
def _timesfm() -> Any:
    _extra("torch")
    model = _extra("timesfm").TimesFM_2p5_200M_torch
    try:
        return model.from_pretrained(TIMESFM_WEIGHTS, torch_compile=False)
    except OSError:
        raise SlopecastError(f"cannot fetch {TIMESFM_WEIGHTS} from Hugging Face") from None


@cache
def _chronos() -> Any:
    try:
        return _extra("chronos").Chronos2Pipeline.from_pretrained(CHRONOS_WEIGHTS, device_map="cpu")
    except OSError:
        raise SlopecastError(f"cannot fetch {CHRONOS_WEIGHTS} from Hugging Face") from None


def _extra(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        raise SlopecastError(
            f"this model needs {module}: install slopecast's `peers` extra (uv sync --extra peers)"
        ) from None


AUTO_ETS = Peer(auto_ets, increments=True)
CHRONOS_2 = Peer(chronos_2, increments=True, covariates=True)
TIMESFM = Peer(timesfm, increments=True)
