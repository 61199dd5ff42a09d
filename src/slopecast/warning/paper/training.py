"""Training one classifier on labelled windows."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from slopecast.warning.paper.settings import Architecture, Classification, Network

if TYPE_CHECKING:
    from slopecast.neural import Trainer

MOST_STRETCHES = 6
"""Of one state in one fold: enough to sample several seasons."""
SHORTEST_STRETCH = 24
"""The windows that overlap one of the paper's on each side. Shorter stretches would share most of
their readings with other folds, so only a rare state gets them."""


@dataclass(frozen=True)
class TrainingSet:
    """Scaled inputs, their states, and the fold in which each is held out."""

    inputs: np.ndarray
    states: np.ndarray
    folds: np.ndarray
    state_count: int


def block_folds(states: np.ndarray, folds: int) -> np.ndarray:
    """The fold of each window, from the windows' states in time order.

    Each state is dealt to the folds in stretches, so that few windows overlap another fold's, and
    every fold holds every state that has enough windows. A fold of rest alone would give full marks
    to a network that has learned nothing.

    >>> block_folds(np.array([0, 0, 0, 0, 1, 1]), 2).tolist()
    [0, 0, 1, 1, 0, 1]
    """
    fold = np.full(len(states), folds - 1)
    for state, count in zip(*np.unique(states, return_counts=True), strict=True):
        if count == 1:
            continue  # fold 0 validates, and a state's only window is needed for training
        per_fold = np.clip(count // (folds * SHORTEST_STRETCH), 1, MOST_STRETCHES)
        stretches = min(folds * per_fold, count)
        stretch = np.arange(count) * stretches // count
        fold[states == state] = stretch % folds
    return fold


@lru_cache(maxsize=8)
def _trainer(
    architecture: Architecture, network: Network, inputs: int, states: int, dropout: float
) -> "Trainer":
    """A network with its optimiser and categorical cross-entropy, kept for folds and seeds."""
    from slopecast.neural import Trainer, double_precision, keras
    from slopecast.warning.paper.networks import build

    optimizer = {
        "class_name": network.optimizer,
        "config": {"learning_rate": network.learning_rate},
    }
    with double_precision():
        return Trainer(
            build(architecture, network.depth, inputs, states, dropout),
            keras.optimizers.get(optimizer),
            keras.losses.CategoricalCrossentropy(from_logits=True),
        )


def train(
    training_set: TrainingSet,
    fold: int,
    architecture: Architecture,
    network: Network,
    settings: Classification,
) -> tuple["Trainer", np.ndarray]:
    """Train without `fold` and stop early on it. Also gives its accuracy after each epoch.

    The trainer holds these weights until the same network is trained again.
    """
    shape = training_set.inputs.shape[1], training_set.state_count
    trainer = _trainer(architecture, network, *shape, settings.dropout)
    held = training_set.folds == fold
    inputs, states = training_set.inputs[held], training_set.states[held]
    errors = trainer.fit(
        training_set.inputs[~held],
        np.eye(training_set.state_count)[training_set.states[~held]],
        lambda: np.mean(trainer.predict(inputs).argmax(axis=1) != states),
        batch_size=network.batch_size,
        epochs=settings.epochs,
        patience=settings.patience,
        seed=settings.seed,
    )
    return trainer, 1 - errors
