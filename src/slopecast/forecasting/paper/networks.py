"""The recurrent learners, which read a row of inputs as a sequence: CNN-GRU and LSTM."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from slopecast.forecasting.paper.samples import Fit, Samples
from slopecast.forecasting.paper.settings import Rivals

if TYPE_CHECKING:
    from slopecast.neural import Trainer

BATCH_SIZE = 8
PREDICTION_BATCH = 48
"""It validates on a few dozen rows after every epoch, so a larger batch is mostly padding."""


def recurrent_network(name: str, settings: Rivals, seed: int, samples: Samples) -> Fit:
    """Train each width, and keep the width and epoch with the least validation RMSE."""
    split = samples.training
    fits = []
    for width in settings.widths:
        trainer = _trainer(name, samples.inputs.shape[1], width, settings.learning_rate)

        def validation_rmse(trainer: "Trainer" = trainer) -> float:
            errors = trainer.predict(samples.inputs[split:])[:, 0] - samples.targets[split:]
            return float(np.sqrt(np.mean(errors**2)))

        errors = trainer.fit(
            samples.inputs[:split],
            samples.targets[:split, None],
            validation_rmse,
            batch_size=BATCH_SIZE,
            epochs=settings.epochs,
            patience=settings.patience,
            seed=seed,
        )
        fits.append((errors, trainer, trainer.model.get_weights()))
    errors, trainer, weights = min(fits, key=lambda fit: fit[0].min())

    def predict(inputs: np.ndarray) -> np.ndarray:
        trainer.model.set_weights(weights)
        return trainer.predict(inputs)[:, 0]

    return Fit(predict, np.minimum.accumulate(errors), "Epoch")


@lru_cache(maxsize=8)
def _trainer(name: str, inputs: int, width: int, learning_rate: float) -> "Trainer":
    """Kept between refits and seeds, since building it takes longer than training it."""
    from slopecast.neural import Convolution, Trainer, double_precision, keras

    layers = keras.layers
    with double_precision():
        if name == "lstm":
            hidden = [layers.LSTM(width, unroll=True)]
        else:
            hidden = [Convolution(width), layers.ReLU(), layers.GRU(width, unroll=True)]
        model = keras.Sequential(
            [keras.Input((inputs,)), layers.Reshape((inputs, 1)), *hidden, layers.Dense(1)]
        )
        optimizer, loss = keras.optimizers.Adam(learning_rate), keras.losses.MeanSquaredError()
        return Trainer(model, optimizer, loss, PREDICTION_BATCH)
