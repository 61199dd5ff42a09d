"""`make estimator`: train the forecast's network on simulated stations alone."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from slopecast import parallel
from slopecast.forecasting.default.network.examples import Outcomes, examples, joined
from slopecast.forecasting.default.network.layers import MIXTURES, WEIGHTS_FILE, Weights, answer
from slopecast.forecasting.default.network.questions import Questions
from slopecast.neural import keras, tf
from slopecast.series.coverage import COVERAGE

STATIONS, STATIONS_PER_JOB = 24_000, 250
WIDTH, STATE_WIDTH, LEAD_WIDTH = 192, 96, 64
EPOCHS, BATCH_SIZE, LEARNING_RATE = 10, 512, 0.002
LARGEST_SQUARED = 2.0
"""Errors beyond this many times the record's RMSE count in proportion, and not by their square."""
QUIET_WEIGHT = 0.3
"""Errors also count against the width of their own interval, so that quiet times matter too."""
SEEDS = (0, 1)
"""A network is trained from each, and the forecast is the mean of theirs."""


def untrained(rng: np.random.Generator, questions: Questions) -> Weights:
    """Random hidden layers, and last layers that give plain means and no correction."""
    hidden = {
        "first": (questions.inputs.shape[1], WIDTH),
        "second": (WIDTH, STATE_WIDTH),
        "third": (STATE_WIDTH, STATE_WIDTH),
        "origin": (STATE_WIDTH, LEAD_WIDTH),
        "lead": (questions.lead_inputs.shape[2], LEAD_WIDTH),
        "joint": (LEAD_WIDTH, LEAD_WIDTH),
    }
    last = {f"speed_{n}": (STATE_WIDTH, questions.speeds.shape[1]) for n in range(MIXTURES)}
    last["position"] = (STATE_WIDTH, questions.offsets_mm.shape[1])
    last["output"] = (LEAD_WIDTH, 1 + MIXTURES + questions.further_mm.shape[2] + 2)
    weights = {}
    for name, shape in (hidden | last).items():
        weights[name] = rng.normal(0, (1 if name in hidden else 0.02) / np.sqrt(shape[0]), shape)
        weights[f"{name}_bias"] = np.zeros(shape[1])
    for number in range(MIXTURES):  # each mixture starts on windows of its own length
        place = np.linspace(0, MIXTURES + 1, questions.speeds.shape[1])
        weights[f"speed_{number}_bias"] = -np.abs(place - 1 - number / 2)
    return weights


def loss(questions: Questions, outcomes: Outcomes, weights: Weights) -> Any:
    """The squared error over the record's plain one, plus the pinball loss of the two bounds."""
    ops = keras.ops
    moved, below, above = answer(questions, weights, ops)
    error = outcomes.moved_mm - moved
    unit = ops.minimum(ops.stop_gradient(below + above) / 2, questions.unit_mm)
    scaled = error / outcomes.plain_error_mm / LARGEST_SQUARED
    each = 2 * LARGEST_SQUARED**2 * (ops.sqrt(1 + scaled**2) - 1)
    each += QUIET_WEIGHT * ops.log1p((2 * error / unit) ** 2)
    # A quantile is the same through any rising function, and arcsinh tames the largest misses.
    tail = (1 - COVERAGE) / 2
    missed = ops.arcsinh(ops.stop_gradient(error) / unit)
    for side, reach in ((-1, below), (1, above)):
        beyond = side * missed - ops.arcsinh(reach / unit)
        each += ops.maximum((1 - tail) * beyond, -tail * beyond)
    return ops.mean(each * outcomes.weight)


def train(questions: Questions, outcomes: Outcomes, seed: int, epochs: int = EPOCHS) -> Weights:
    """Minimise `loss` with AdamW."""
    rng = np.random.default_rng(seed)
    sample = questions.inputs[:: 1 + len(questions.inputs) // 100_000]
    fixed = {"centre": sample.mean(axis=0), "spread": sample.std(axis=0) + 0.05}
    learned = {
        name: keras.Variable(values, dtype="float32", name=name)
        for name, values in untrained(rng, questions).items()
    }
    variables, batches = list(learned.values()), max(1, len(questions.inputs) // BATCH_SIZE)
    rate = keras.optimizers.schedules.CosineDecay(
        0.0, epochs * batches, warmup_target=LEARNING_RATE, warmup_steps=200
    )
    optimizer = keras.optimizers.AdamW(rate, weight_decay=0.05, global_clipnorm=1.0)
    optimizer.build(variables)

    @tf.function(jit_compile=True)
    def step(asked: Questions, followed: Outcomes) -> Any:
        with tf.GradientTape() as tape:
            value = loss(asked, followed, fixed | {name: x.value for name, x in learned.items()})
        optimizer.apply(tape.gradient(value, variables), variables)
        return value

    for _ in (progress := tqdm(range(epochs), "Training the forecast")):
        order = rng.permutation(len(questions.inputs))[: batches * BATCH_SIZE]
        losses = [
            step(Questions(*(x[rows] for x in questions)), Outcomes(*(x[rows] for x in outcomes)))
            for rows in np.split(order, batches)
        ]
        progress.set_postfix(loss=np.mean(losses))
    return fixed | {name: variable.numpy() for name, variable in learned.items()}


def main() -> None:
    """Simulate, train and write the weights into the package."""
    firsts = range(0, STATIONS, STATIONS_PER_JOB)
    jobs = [range(first, first + STATIONS_PER_JOB) for first in firsts]
    questions, outcomes = joined(parallel.run(examples, jobs, "Simulating"))
    with ThreadPoolExecutor() as threads:  # they share the examples, which take 3 GB
        networks = list(threads.map(partial(train, questions, outcomes), SEEDS))
    stacked: Weights = {name: np.stack([each[name] for each in networks]) for name in networks[0]}
    np.savez(Path(__file__).with_name(WEIGHTS_FILE), **stacked)


if __name__ == "__main__":
    main()
