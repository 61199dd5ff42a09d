"""`make estimator`: train the network on simulated stations alone, and write its weights."""

from pathlib import Path

import numpy as np

from slopecast import parallel
from slopecast.motion.examples import STATIONS, examples
from slopecast.motion.network import OUTPUTS, WEIGHTS_FILE, Layers
from slopecast.neural import keras

STATIONS_PER_JOB = 250
WIDTHS = (160, 96, 64)
EPOCHS, BATCH_SIZE, LEARNING_RATE = 12, 1024, 0.002
OUTPUT_WEIGHTS = (1.0, 0.25, 0.25)
"""The speed matters more than its trend."""
SEED = 0


def build(input_count: int) -> keras.Model:
    """An untrained network that gives a logit for each of `OUTPUTS`."""
    hidden = [keras.layers.Dense(width, "relu", dtype="float32") for width in WIDTHS]
    last = keras.layers.Dense(len(OUTPUTS), dtype="float32")
    return keras.Sequential([keras.Input((input_count,), dtype="float32"), *hidden, last])


def train(inputs: np.ndarray, answers: np.ndarray, epochs: int = EPOCHS) -> Layers:
    """Minimise the cross-entropy. The layers returned take the inputs unscaled."""
    keras.utils.set_random_seed(SEED)
    centre, spread = inputs.mean(axis=0, dtype=float), inputs.std(axis=0, dtype=float) + 1e-6
    model = build(inputs.shape[1])
    order = np.random.default_rng(SEED).permutation(len(inputs))
    scaled = (inputs[order] - centre.astype("float32")) / spread.astype("float32")
    rate = keras.optimizers.schedules.CosineDecay(
        LEARNING_RATE, epochs * len(inputs) // BATCH_SIZE + 1
    )

    def loss(truth: np.ndarray, logits: np.ndarray) -> np.ndarray:
        each = keras.ops.binary_crossentropy(truth, logits, from_logits=True)
        return keras.ops.sum(each * np.array(OUTPUT_WEIGHTS, "float32"), axis=1)

    optimizer = keras.optimizers.AdamW(rate, weight_decay=0.05)
    model.compile(optimizer, loss, jit_compile=True, steps_per_execution=64)
    targets = answers[order].astype("float32")
    model.fit(scaled, targets, BATCH_SIZE, epochs, shuffle="batch", verbose=2)
    (weights, biases), *others = (tuple(layer.get_weights()) for layer in model.layers)
    return [(weights / spread[:, None], biases - (centre / spread) @ weights), *others]


def main() -> None:
    """Simulate, train and write the weights into the package."""
    firsts = range(0, STATIONS, STATIONS_PER_JOB)
    jobs = [range(first, first + STATIONS_PER_JOB) for first in firsts]
    parts = parallel.run(examples, jobs, "Simulating")
    inputs = np.concatenate([part.inputs for part in parts])
    answers = np.concatenate([part.answers for part in parts])
    del parts
    arrays = [array.astype("float32") for layer in train(inputs, answers) for array in layer]
    np.savez(Path(__file__).with_name(WEIGHTS_FILE), *arrays)


if __name__ == "__main__":
    main()
