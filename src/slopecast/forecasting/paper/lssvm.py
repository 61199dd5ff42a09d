"""The least-squares support vector machine (Suykens and Vandewalle), with a Gaussian kernel."""

from functools import partial

import numpy as np
from scipy.linalg import solve
from scipy.spatial.distance import cdist

from slopecast.forecasting.paper.hybrid import Hybrid
from slopecast.forecasting.paper.learner import Fit, Samples
from slopecast.forecasting.paper.settings import Rivals
from slopecast.forecasting.paper.swarm import minimise


def kernel(first: np.ndarray, second: np.ndarray, width: float) -> np.ndarray:
    """K(x, z) = exp(-‖x - z‖² / 2σ²)."""
    return np.exp(cdist(first, second, "sqeuclidean") / (-2 * width**2))


def dual_solution(
    gram: np.ndarray, targets: np.ndarray, penalty: float
) -> tuple[float, np.ndarray]:
    """The bias b and multipliers α for which Σα = 0 and b + (K + I/γ) α = y."""
    sides = np.column_stack([np.ones(len(targets)), targets])
    unit, full = solve(gram + np.eye(len(gram)) / penalty, sides, assume_a="pos").T
    bias = full.sum() / unit.sum()
    return bias, full - bias * unit


def pso_lssvm(settings: Rivals, samples: Samples) -> Fit:
    """Let the swarm pick γ in [0.1, 1000] and σ in [0.3, 30], on the ELM's objective."""

    def predict(position: np.ndarray, rows: int, inputs: np.ndarray) -> np.ndarray:
        penalty, width = 10 ** (1 + 2 * position[0]), 3 * 10 ** position[1]
        support = samples.inputs[:rows]
        bias, alpha = dual_solution(
            kernel(support, support, width), samples.targets[:rows], penalty
        )
        return kernel(inputs, support, width) @ alpha + bias

    def validation_rmse(particles: np.ndarray) -> np.ndarray:
        split = samples.training
        guesses = np.array([predict(each, split, samples.inputs[split:]) for each in particles])
        return np.sqrt(np.mean((guesses - samples.targets[split:]) ** 2, axis=1))

    best, progress = minimise(validation_rmse, 2, settings.swarm, settings.seed)
    return Fit(lambda inputs: predict(best, samples.fitting, inputs), progress)


DES_LSSVM = Hybrid(partial(pso_lssvm, Rivals()))
