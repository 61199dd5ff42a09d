"""The least-squares support vector machine (Suykens and Vandewalle), with a Gaussian kernel."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist

from slopecast.forecasting.paper.optimiser import optimise
from slopecast.forecasting.paper.samples import Fit, Samples
from slopecast.forecasting.paper.settings import Periodic, Swarm


def squared_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """‖x - z‖² for each row x of `first` and z of `second`. All particles share them."""
    return cdist(first, second, "sqeuclidean")


def kernel(distances: np.ndarray, width: float) -> np.ndarray:
    """K(x, z) = exp(-‖x - z‖² / 2σ²), from the squared distances."""
    exponents = distances / (-2 * width**2)
    return np.exp(exponents, out=exponents)


def dual_solution(
    gram: np.ndarray, targets: np.ndarray, penalty: float
) -> tuple[float, np.ndarray]:
    """The bias b and multipliers α for which Σα = 0 and b + (K + I/γ) α = y."""
    sides = np.column_stack([np.ones(len(targets)), targets])
    system = gram.copy().T  # it is symmetric, and LAPACK works in place on columns
    system[np.diag_indices_from(system)] += 1 / penalty
    factor = cho_factor(system, lower=True, overwrite_a=True, check_finite=False)
    unit, full = cho_solve(factor, sides, check_finite=False).T
    bias = full.sum() / unit.sum()
    return bias, full - bias * unit


def lssvm(settings: Periodic, budget: Swarm, samples: Samples) -> Fit:
    """Optimise γ in [0.1, 1000] and σ in [0.3, 30], on the ELM's objective; untuned, 10 and 3."""
    split, distances = samples.training, squared_distances(samples.inputs, samples.inputs)

    def predict(position: np.ndarray, rows: int, to_samples: np.ndarray) -> np.ndarray:
        penalty, width = 10 ** (1 + 2 * position[0]), 3 * 10 ** position[1]
        gram = kernel(distances[:rows, :rows], width)
        bias, alpha = dual_solution(gram, samples.targets[:rows], penalty)
        return kernel(to_samples[:, :rows], width) @ alpha + bias

    def validation_rmse(particles: np.ndarray) -> np.ndarray:
        guesses = np.array([predict(each, split, distances[split:]) for each in particles])
        return np.sqrt(np.mean((guesses - samples.targets[split:]) ** 2, axis=1))

    best, progress = optimise(
        settings.optimiser, validation_rmse, np.zeros(2), budget, settings.seed
    )
    return Fit(
        lambda inputs: predict(best, samples.fitting, squared_distances(inputs, samples.inputs)),
        progress,
    )
