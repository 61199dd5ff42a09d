"""The hybrid as one model, whose parts can each be exchanged."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.forecasting.paper.decomposition import causal_decomposition, with_hindsight
from slopecast.forecasting.paper.forward import forward_forecasts
from slopecast.forecasting.paper.hindsight import as_published
from slopecast.forecasting.paper.settings import HybridSettings
from slopecast.forecasting.task import Task
from slopecast.parts import name_of

PART_SETTINGS = {
    "denoiser": ("decomposition", "denoiser"),
    "decomposition": ("decomposition", "method"),
    "trend": ("trend", "method"),
    "inputs": ("training", "inputs"),
    "learner": ("periodic", "learner"),
    "optimiser": ("periodic", "optimiser"),
}
"""The section and key of `params.yaml` that choose each part."""


class Hybrid:
    """Paper 1's method: denoise, decompose, extend the trend, and learn the periodic part.

    It is a `model` for `forecast`, and for `backtest` under either protocol. A part that is not
    given stays the paper's, which is the first of its names. Each also takes your own function.

    Parameters
    ----------
    denoiser
        "wavelet" or "none".
    decomposition
        "vmd", "emd", "ceemdan", "stl", "hp", "moving-average" or "none".
    trend
        "des" (double exponential smoothing) or "last-slope".
    inputs
        "six", "no-rain", "no-water-level" or "no-drivers".
    learner
        "elm", "lssvm", "svr", "ridge", "lstm", "cnn-gru", or any scikit-learn regressor.
    optimiser
        "pso", "random" or "none".
    seed
        Of the learner and the optimiser.
    settings
        Any others, by their sections in `params.yaml`: `{"periodic": {"neurons": 20}}`.

    Returns
    -------
    The model.

    >>> Hybrid().name, Hybrid(trend="last-slope", learner="ridge").name
    ('des-pso-elm', 'last-slope-ridge')
    """

    costly = True

    def __init__(
        self,
        *,
        denoiser: Any = None,
        decomposition: Any = None,
        trend: Any = None,
        inputs: Any = None,
        learner: Any = None,
        optimiser: Any = None,
        seed: int | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.settings = HybridSettings().changed(settings or {})
        given = denoiser, decomposition, trend, inputs, learner, optimiser, seed
        homes = *PART_SETTINGS.values(), ("periodic", "seed")
        for value, (section, key) in zip(given, homes, strict=True):
            if value is not None:
                self.settings = self.settings.changed({section: {key: value}})

    def changed(self, settings: Mapping[str, Any]) -> Self:
        """This hybrid with some settings changed, given by their sections."""
        return type(self)(settings=dict(self.settings.changed(settings)))

    def rivals(self) -> dict[str, Self]:
        """The paper's two rivals: this hybrid with LSSVM and with CNN-GRU as its learner."""
        seed = self.settings.rivals.seed
        tuned = ({"learner": x, "optimiser": "pso", "seed": seed} for x in ("lssvm", "cnn-gru"))
        return {each.name: each for each in (self.changed({"periodic": x}) for x in tuned)}

    @property
    def parts(self) -> dict[str, str]:
        """The name of each part."""
        return {
            part: name_of(getattr(getattr(self.settings, section), key))
            for part, (section, key) in PART_SETTINGS.items()
        }

    @property
    def name(self) -> str:
        """As the paper names its hybrids: by the trend, an ELM's optimiser, and the learner."""
        parts = self.parts
        optimised_elm = parts["learner"] == "elm" and parts["optimiser"] != "none"
        named = ["trend", "optimiser", "learner"] if optimised_elm else ["trend", "learner"]
        return "-".join(parts[part] for part in named)

    def __repr__(self) -> str:
        return f"Hybrid({', '.join(f'{part}={name}' for part, name in self.parts.items())})"

    def __call__(self, task: Task) -> np.ndarray:
        """The forward protocol: each forecast from the readings up to its origin."""
        known = task.record.until(task.record.time[task.origins[-1]])
        parts = causal_decomposition(known, self.settings.decomposition)
        return forward_forecasts(self.settings, parts, task, [task.drivers_observed])[0]

    def with_hindsight(self, task: Task, validation_from: pd.Timestamp | None) -> pd.DataFrame:
        """The paper protocol: the task's backtest, with the whole series decomposed first.

        Without `validation_from`, the last `validation_share` of the span before it validates.
        """
        record, training = task.record, self.settings.training
        test_from = task.time[task.start + 1]
        if validation_from is None:
            read = record.displacement.iloc[: task.start + 1].dropna().index[-training.history :]
            if read.empty:
                raise TooShort("a hybrid needs readings before `start` to learn from")
            validation_from = read[-max(1, round(training.validation_share * len(read)))]
        parts = with_hindsight(record, self.settings.decomposition)
        run = as_published(self.settings, record, parts, validation_from, test_from, task.horizon)
        rows = run.rows[run.rows["origin"].isin(record.time[task.origins])]
        return rows.loc[:, :"denoised_mm"].reset_index(drop=True)


DES_PSO_ELM = Hybrid()
DES_LSSVM = Hybrid(learner="lssvm")
DES_CNN_GRU = Hybrid(learner="cnn-gru")
