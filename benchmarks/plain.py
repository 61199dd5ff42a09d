"""The plain way to do what `speed.py` times: what a careful reader of the papers would write."""

from functools import partial

import numpy as np
import pandas as pd

from slopecast.forecasting.paper.optimiser import particle_swarm
from slopecast.forecasting.paper.samples import Samples
from slopecast.forecasting.paper.settings import Periodic
from slopecast.records.record import Record
from slopecast.warning.paper.inputs import CHANGES, DECAYS, RAIN_DAYS
from slopecast.warning.paper.settings import Architecture, Classification
from slopecast.warning.paper.training import TrainingSet


def pso_elm(settings: Periodic, samples: Samples) -> None:
    """The same swarm, with a pseudo-inverse for each particle."""
    split, width = samples.training, samples.inputs.shape[1] + 1

    def validation_rmse(particle: np.ndarray) -> float:
        neurons = particle.reshape(-1, width)
        hidden = 1 / (1 + np.exp(-(samples.inputs @ neurons[:, :-1].T + neurons[:, -1])))
        weights = np.linalg.pinv(hidden[:split]) @ samples.targets[:split]
        return np.sqrt(np.mean((hidden[split:] @ weights - samples.targets[split:]) ** 2))

    def cost(swarm: np.ndarray) -> np.ndarray:
        return np.array([validation_rmse(particle) for particle in swarm])

    particle_swarm(cost, settings.neurons * width, settings.swarm, settings.seed)


def window_inputs(record: Record, size: int, step: int) -> pd.DataFrame:
    """Velocity by `polyfit` and the 29 inputs by pandas, one window at a time."""
    displacement, rain = record.displacement.interpolate(), record.readings["rain_mm"]
    rows = []
    for end in range(24 * RAIN_DAYS, len(displacement), step):
        window = displacement.iloc[end - size : end]
        daily = rain.iloc[end - 24 * RAIN_DAYS : end].to_numpy().reshape(-1, 24).sum(axis=1)
        effective = []
        for decay in DECAYS:
            runs = [0.0]
            for total in daily:
                runs.append(total + decay * runs[-1] if total > 0 else 0.0)
            effective.append(max(runs))
        velocity = np.polyfit(np.arange(size) / 24, window, 1)[0]
        rows.append([velocity, *daily[::-1].cumsum(), *effective, *window.diff().tail(CHANGES)])
    return pd.DataFrame(rows)


def keras_fit(
    training_set: TrainingSet, architecture: Architecture, settings: Classification
) -> None:
    """The same network from Keras' own layers, trained by `fit` in its usual single precision."""
    from slopecast.neural import PREDICTION_BATCH, keras
    from slopecast.warning.paper.networks import build

    network, held = getattr(settings, architecture), training_set.folds == 0
    convolution = partial(keras.layers.Conv1D, kernel_size=3, padding="same")
    shape = training_set.inputs.shape[1], training_set.state_count
    layers = convolution, keras.layers.BatchNormalization
    model = build(architecture, network.depth, *shape, settings.dropout, *layers)
    loss = keras.losses.CategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.Adam(network.learning_rate), loss)
    targets = np.eye(training_set.state_count)[training_set.states]
    model.fit(
        training_set.inputs[~held],
        targets[~held],
        network.batch_size,
        settings.epochs,
        validation_data=(training_set.inputs[held], targets[held]),
        validation_batch_size=PREDICTION_BATCH,
        verbose=0,
    )
