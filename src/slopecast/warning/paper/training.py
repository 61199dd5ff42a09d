"""Training one classifier on labelled windows."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from slopecast.warning.paper.settings import Architecture, Classification, Network

if TYPE_CHECKING:
    from slopecast.neural import Trainer

BLOCKS_PER_FOLD = 6


@dataclass(frozen=True)
class TrainingSet:
    """Scaled inputs, their states, and the fold in which each is held out."""

    inputs: np.ndarray
    states: np.ndarray
    folds: np.ndarray
    state_count: int


def block_folds(count: int, folds: int) -> np.ndarray:
    """Deal stretches of consecutive windows to the folds in turn, so that few overlap."""
    return np.arange(count) * min(folds * BLOCKS_PER_FOLD, count) // count % folds


@lru_cache(maxsize=4)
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
