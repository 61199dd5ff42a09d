"""The hybrid's learner, by its name or as the user gave it."""

from typing import Any

import numpy as np

from slopecast.forecasting.paper.elm import elm
from slopecast.forecasting.paper.networks import recurrent_network
from slopecast.forecasting.paper.optimiser import optimise
from slopecast.forecasting.paper.samples import Fit, Samples
from slopecast.forecasting.paper.settings import HybridSettings
from slopecast.parts import learned

NETWORKS = ("cnn-gru", "lstm")


def learn(settings: HybridSettings, samples: Samples) -> Fit:
    """Tune a built-in learner on the validation rows, and fit it. Any other is fitted as given."""
    periodic, rows = settings.periodic, slice(samples.fitting)
    match periodic.learner:
        case "elm":
            return elm(periodic, samples)
        case "lssvm":
            from slopecast.forecasting.paper.lssvm import lssvm  # SciPy is slow to import

            return lssvm(periodic, settings.rivals.swarm, samples)
        case "svr" | "ridge":
            return _tuned_regressor(settings, samples)
        case name if name in NETWORKS:
            return recurrent_network(name, settings.rivals, periodic.seed, samples)
    known = samples.inputs[rows], samples.targets[rows]
    return Fit(learned(periodic.learner, "regressor", *known, periodic.seed), np.array([]))


def _tuned_regressor(settings: HybridSettings, samples: Samples) -> Fit:
    """Optimise SVR's C in [0.1, 100] and γ in [0.001, 1], or the ridge's α in [0.001, 1000]."""
    from sklearn.linear_model import Ridge
    from sklearn.svm import SVR

    periodic, split = settings.periodic, samples.training
    is_svr = periodic.learner == "svr"

    def fitted(position: np.ndarray, rows: int) -> Any:
        if is_svr:
            penalty, gamma = 10 ** (np.array([0.5, -1.5]) + 1.5 * position)
            regressor = SVR(C=penalty, gamma=gamma)
        else:
            regressor = Ridge(alpha=1000 ** position[0])
        return regressor.fit(samples.inputs[:rows], samples.targets[:rows])

    def validation_rmse(positions: np.ndarray) -> np.ndarray:
        guesses = [fitted(each, split).predict(samples.inputs[split:]) for each in positions]
        return np.sqrt(np.mean((np.array(guesses) - samples.targets[split:]) ** 2, axis=1))

    middle, budget = np.zeros(2 if is_svr else 1), settings.rivals.swarm
    best, progress = optimise(periodic.optimiser, validation_rmse, middle, budget, periodic.seed)
    return Fit(fitted(best, samples.fitting).predict, progress)
