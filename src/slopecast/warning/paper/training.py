"""Training one classifier on labelled windows."""

from dataclasses import dataclass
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


def new_trainer(
    training_set: TrainingSet,
    architecture: Architecture,
    network: Network,
    settings: Classification,
) -> "Trainer":
    """A seeded, untrained network with its optimiser and categorical cross-entropy."""
    from slopecast.neural import Trainer, keras
    from slopecast.warning.paper.networks import build

    shape = training_set.inputs.shape[1], training_set.state_count
    optimizer = {
        "class_name": network.optimizer,
        "config": {"learning_rate": network.learning_rate},
    }
    return Trainer(
        build(architecture, network.depth, *shape, settings.dropout),
        keras.optimizers.get(optimizer),
        keras.losses.CategoricalCrossentropy(from_logits=True),
        settings.seed,
    )


def train(
    trainer: "Trainer",
    training_set: TrainingSet,
    fold: int,
    network: Network,
    settings: Classification,
) -> np.ndarray:
    """Train without `fold`, stop early on it, and return its accuracy after each epoch."""
    held = training_set.folds == fold
    inputs, states = training_set.inputs[held], training_set.states[held]
    return 1 - trainer.fit(
        training_set.inputs[~held],
        np.eye(training_set.state_count)[training_set.states[~held]],
        lambda: np.mean(trainer.predict(inputs).argmax(axis=1) != states),
        batch_size=network.batch_size,
        epochs=settings.epochs,
        patience=settings.patience,
    )
