"""The extreme learning machine (the paper's equations 9 to 11)."""

import numpy as np

from slopecast.forecasting.paper.optimiser import optimise
from slopecast.forecasting.paper.samples import Fit, Samples
from slopecast.forecasting.paper.settings import Periodic


def hidden_layer(inputs: np.ndarray, particles: np.ndarray) -> np.ndarray:
    """Hᵀ = g(w·x + b) with the logistic g, for each particle: (particles, neurons, samples).

    A particle lists each neuron's input weights, then its bias.
    """
    extended = np.vstack([inputs.T, np.ones(len(inputs))])
    layer = particles.reshape(-1, len(extended)) @ -extended
    with np.errstate(over="ignore"):  # 1 / (1 + ∞) is the right 0
        np.exp(layer, out=layer)
    layer += 1
    return np.reciprocal(layer, out=layer).reshape(len(particles), -1, len(inputs))


def output_weights(hidden: np.ndarray, targets: np.ndarray, ridge: float) -> np.ndarray:
    """β = (HᵀH + λI)⁻¹ HᵀT for each particle, and at λ = 0 its limit, the paper's H⁺T."""
    if not ridge:
        return (np.linalg.pinv(hidden.mT) @ targets)[:, None]
    gram = hidden @ hidden.mT + ridge * np.eye(hidden.shape[1])
    moments = hidden @ targets
    return np.linalg.solve(gram, moments[..., None]).mT


def validation_rmse(particles: np.ndarray, samples: Samples, ridge: float) -> np.ndarray:
    """The swarm's objective: each particle's error on rows its β has not seen."""
    hidden, split = hidden_layer(samples.inputs, particles), samples.training
    weights = output_weights(hidden[..., :split], samples.targets[:split], ridge)
    errors = (weights @ hidden[..., split:])[:, 0] - samples.targets[split:]
    return np.sqrt(np.mean(errors**2, axis=1))


def elm(settings: Periodic, samples: Samples) -> Fit:
    """Draw or optimise the input weights and biases, then solve for the output weights."""
    size = settings.neurons * (samples.inputs.shape[1] + 1)
    best, progress = optimise(
        settings.optimiser,
        lambda particles: validation_rmse(particles, samples, settings.ridge),
        np.random.default_rng(settings.seed).uniform(-1, 1, size),
        settings.swarm,
        settings.seed,
    )
    hidden = hidden_layer(samples.inputs[: samples.fitting], best[None])
    weights = output_weights(hidden, samples.targets[: samples.fitting], settings.ridge)
    return Fit(lambda inputs: (weights @ hidden_layer(inputs, best[None]))[0, 0], progress)
