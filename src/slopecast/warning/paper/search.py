"""The paper's random search with cross-validation (sections 3.5 and 3.6)."""

import math
from functools import partial
from typing import get_args

import numpy as np
import pandas as pd

from slopecast import parallel
from slopecast.warning.paper.settings import Architecture, Classification, Network, Optimizer
from slopecast.warning.paper.training import TrainingSet, train

LEARNING_RATES = (0.1, 0.01, 0.001, 0.0001)
BATCH_SIZES = range(16, 129, 2)
SURVIVING_SHARE = 0.1


def random_draws(architecture: Architecture, count: int, seed: int) -> list[Network]:
    """Points of the paper's space: 1 to 6 residual blocks, or 1 to 5 hidden layers."""
    rng = np.random.default_rng(seed)
    return [
        Network(
            depth=int(rng.integers(6 if architecture == "resnet" else 5)) + 1,
            learning_rate=float(rng.choice(LEARNING_RATES)),
            batch_size=int(rng.choice(BATCH_SIZES)),
            optimizer=get_args(Optimizer)[rng.integers(4)],
        )
        for _ in range(count)
    ]


def search(
    training_set: TrainingSet, architecture: Architecture, settings: Classification
) -> tuple[Network, pd.DataFrame]:
    """The draw with the best mean validation accuracy, and the table of all draws.

    With `drop_early`, every draw first trains on one fold for half the patience, and only the
    best tenth go on to the full cross-validation.
    """
    draws = random_draws(architecture, settings.search.draws, settings.seed)
    table = pd.DataFrame([draw.model_dump() for draw in draws]).rename_axis("draw")
    survivors = table.index
    if settings.search.drop_early:
        epochs = min(settings.epochs, math.ceil(settings.patience / 2))
        trial = partial(
            _validated,
            training_set,
            architecture,
            settings.model_copy(update={"epochs": epochs}),
            1,
        )
        table["trial_accuracy"] = parallel.run(trial, draws, f"Trying {architecture} draws")
        survivors = table["trial_accuracy"].nlargest(math.ceil(SURVIVING_SHARE * len(draws))).index
    full = partial(_validated, training_set, architecture, settings, settings.search.folds)
    scores = parallel.run(full, [draws[each] for each in survivors], f"Validating {architecture}")
    table["accuracy"] = pd.Series(scores, survivors)
    return draws[table["accuracy"].idxmax()], table


def _validated(
    training_set: TrainingSet,
    architecture: Architecture,
    settings: Classification,
    folds: int,
    draw: Network,
) -> float:
    curves = [train(training_set, fold, architecture, draw, settings)[1] for fold in range(folds)]
    return float(np.mean([curve.max() for curve in curves]))
