"""The trained network, applied with NumPy in float64 so that no level needs TensorFlow."""

from functools import cache
from importlib.resources import files

import numpy as np

WEIGHTS_FILE = "weights.npz"
OUTPUTS = ("exceeds", "accelerating", "slowing")
"""The chances that the true speed is above the limit, is rising, and is falling."""

Layers = list[tuple[np.ndarray, np.ndarray]]


@cache
def shipped_layers() -> Layers:
    """Each layer's weights and biases, as `make estimator` wrote them."""
    with (files(__package__) / WEIGHTS_FILE).open("rb") as file, np.load(file) as stored:
        arrays = [stored[name].astype(float) for name in stored.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))


def chances(inputs: np.ndarray, layers: Layers | None = None) -> np.ndarray:
    """A column for each of `OUTPUTS`, and a row for each row of inputs."""
    *hidden, (last_weights, last_biases) = layers or shipped_layers()
    for weights, biases in hidden:
        inputs = np.maximum(inputs @ weights + biases, 0)
    logits = inputs @ last_weights + last_biases
    return (1 + np.tanh(logits / 2)) / 2
