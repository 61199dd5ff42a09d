"""TensorFlow, set up to repeat itself exactly, and the training loop that all networks share.

Importing this module takes seconds, so import it only where a network is about to be built.
"""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from joblib.externals.loky import process_executor

os.environ["KERAS_BACKEND"] = "tensorflow"  # a user's keras.json may name another
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ.setdefault("CUDA_VISIBLE_DEVICES", "-1")  # these networks are too small to gain
# XLA's older code generator compiles these networks a third sooner, and they run as fast.
os.environ["XLA_FLAGS"] = (
    "--xla_backend_extra_options=xla_cpu_disable_new_fusion_emitters=true "
    + os.environ.get("XLA_FLAGS", "")
)

import tensorflow as tf
from tensorflow import keras

tf.get_logger().setLevel("ERROR")
tf.config.experimental.enable_op_determinism()
with suppress(RuntimeError):  # the caller's program has started TensorFlow and chosen already
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
# joblib replaces a worker that has grown by 300 MB, and TensorFlow alone takes more.
process_executor._MAX_MEMORY_LEAK_SIZE = 3_000_000_000

PRECISION = "float64"
WEIGHT_GRID = 2.0**-16
OPTIMIZER_BITS = 12
"""Training magnifies rounding, which differs between processors, until it changes a network's
scores; double precision only delays that. So each epoch ends by rounding the weights to this grid
and the optimiser's state to this many bits: far finer than what an epoch learns, and far
coarser than what it can add in rounding."""
PREDICTION_BATCH = 256
FEWEST_ROWS = 8192
RATE_DECAY = 0.5


@contextmanager
def double_precision() -> Iterator[None]:
    """Build layers, optimisers and losses in `PRECISION`, then restore the caller's choice."""
    floats, policy = keras.config.floatx(), keras.config.dtype_policy()
    keras.config.set_floatx(PRECISION)
    keras.config.set_dtype_policy(PRECISION)
    try:
        yield
    finally:
        keras.config.set_floatx(floats)
        keras.config.set_dtype_policy(policy)


class Convolution(keras.layers.Layer):
    """Keras' `Conv1D` of width 3 with zero padding, written as one matrix product.

    Inside a compiled loop on the CPU, the product is several times as fast as the convolution.
    """

    def __init__(self, filters: int, strides: int = 1) -> None:
        super().__init__()
        self.filters, self.strides = filters, strides

    def build(self, shape: tuple[int, ...]) -> None:
        """Make the weights that `Conv1D` would have."""
        self.kernel = self.add_weight((3, shape[-1], self.filters), name="kernel")
        self.bias = self.add_weight((self.filters,), "zeros")

    def call(self, signal: tf.Tensor) -> tf.Tensor:
        """Multiply each position's three neighbours by the kernel."""
        length, channels = signal.shape[1:]
        before = 1 if self.strides == 1 else length % 2
        padded = tf.pad(signal, [[0, 0], [before, 1], [0, 0]])
        taps = tf.concat([padded[:, at : at + length : self.strides] for at in range(3)], axis=-1)
        flat = tf.reshape(taps, [-1, 3 * channels]) @ tf.reshape(self.kernel, [-1, self.filters])
        return tf.reshape(flat + self.bias, [-1, taps.shape[1], self.filters])


class BatchNormalization(keras.layers.BatchNormalization):
    """Keras' layer with its gradient in closed form, which takes fewer sums over the batch.

    With z = (x - mean) / σ and d the output's gradient, that of x is
    γ (d - mean(d) - z mean(d z)) / σ.
    """

    def call(self, signal: tf.Tensor, training: bool = False) -> tf.Tensor:
        """Normalise each channel: by the batch in training, and else by the moving averages."""
        if not training:
            return super().call(signal, training=False)
        flat = tf.reshape(signal, [-1, signal.shape[-1]])
        ones = tf.ones(tf.shape(flat)[:1], flat.dtype)
        count = tf.cast(tf.size(ones), flat.dtype)

        def mean(rows: tf.Tensor) -> tf.Tensor:
            return tf.linalg.matvec(rows, ones / count, transpose_a=True)

        centre = mean(flat)
        variance = mean(tf.square(flat - centre))
        for moving, latest in ((self.moving_mean, centre), (self.moving_variance, variance)):
            moving.assign(self.momentum * moving + (1 - self.momentum) * latest)
        inverse_sigma = tf.math.rsqrt(variance + self.epsilon)

        @tf.custom_gradient
        def normalised(rows: tf.Tensor, gamma: tf.Tensor, beta: tf.Tensor) -> tuple:
            z = (rows - centre) * inverse_sigma

            def gradients(d: tf.Tensor) -> tuple[tf.Tensor, ...]:
                mean_d, mean_dz = mean(d), mean(d * z)
                of_rows = gamma * inverse_sigma * (d - mean_d - z * mean_dz)
                return of_rows, count * mean_dz, count * mean_d

            return gamma * z + beta, gradients

        gamma, beta = tf.convert_to_tensor(self.gamma), tf.convert_to_tensor(self.beta)
        return tf.reshape(normalised(flat, gamma, beta), tf.shape(signal))


def seed_weights(model: keras.Model, seed: int) -> None:
    """Draw kernels and dropout from `seed`. Keras uses a global stream, which threads disturb."""
    draws = {
        "kernel": keras.initializers.GlorotUniform,
        "recurrent_kernel": keras.initializers.Orthogonal,
    }
    seeds = np.random.default_rng(seed).integers(2**31, size=len(model.variables)).tolist()
    for variable, own in zip(model.variables, seeds, strict=True):
        if variable.name in draws:
            variable.assign(draws[variable.name](seed=own)(variable.shape, PRECISION))
        elif variable.name == "seed_generator_state":
            variable.assign([own, 0])


def _leading_bits(values: tf.Tensor) -> tf.Tensor:
    """The values rounded to `OPTIMIZER_BITS` of the 52 binary digits after their first."""
    unit = 2 ** (52 - OPTIMIZER_BITS)
    digits = tf.bitcast(values, tf.int64) + unit // 2
    return tf.bitcast(tf.bitwise.bitwise_and(digits, -unit), PRECISION)


def _as_vector(tensors: Sequence[tf.Tensor]) -> tf.Tensor:
    return tf.concat([tf.reshape(tensor, [-1]) for tensor in tensors], axis=0)


def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function compiled by XLA, once for each shape of its tensors.

    `tf.function` alone spends longer on choosing its graph than a small network does on a batch.
    """
    traced, graphs = tf.function(function, jit_compile=True, autograph=False), {}

    def call(*tensors: tf.Tensor) -> Any:
        shapes = tuple(tuple(tensor.shape) for tensor in tensors)
        if shapes not in graphs:
            graphs[shapes] = traced.get_concrete_function(*tensors)
        return graphs[shapes](*tensors)

    return call


class Trainer:
    """A model with one compiled call for a whole epoch.

    At batch 32 these networks spend most of Keras' `fit` between batches rather than in them.
    Compiling takes seconds, so one trainer serves many fits. Make it under `double_precision`.
    """

    def __init__(
        self,
        model: keras.Model,
        optimizer: keras.Optimizer,
        loss: Callable[[tf.Tensor, tf.Tensor], tf.Tensor],
        prediction_batch: int = PREDICTION_BATCH,
    ) -> None:
        self._prediction_batch = prediction_batch
        self.model, self.optimizer, self._loss = model, optimizer, loss
        # The optimiser treats every weight alike, so it gets them as one vector. With an update
        # for each layer's own weights, a ResNet takes a quarter longer to compile.
        self._sizes = [math.prod(weight.shape) for weight in model.trainable_variables]
        self._vector = keras.Variable(np.zeros(sum(self._sizes)), dtype=PRECISION)
        optimizer.build([self._vector])
        self._state = [*model.variables, *optimizer.variables]
        self._untrained = [variable.numpy() for variable in self._state]
        self._epoch = _compiled(self._steps)
        self._forward = _compiled(lambda inputs: model(inputs))

    @double_precision()
    def fit(
        self,
        inputs: np.ndarray,
        targets: np.ndarray,
        error: Callable[[], float],
        *,
        batch_size: int,
        epochs: int,
        patience: int,
        seed: int,
    ) -> np.ndarray:
        """Train from weights drawn by `seed`, keep the best, and return each epoch's `error()`.

        The learning rate halves after each third of `patience` without a better error, and
        training stops after all of it, or at an error of zero, which no later epoch could better.
        Each epoch leaves out the rows that fill no whole batch.
        """
        for variable, value in zip(self._state, self._untrained, strict=True):
            variable.assign(value)
        seed_weights(self.model, seed)
        rng, size = np.random.default_rng(seed), min(batch_size, len(inputs))
        # Each new shape is compiled afresh, so sets of about the same size are padded to one.
        spare = [(0, max(FEWEST_ROWS, 2 ** len(inputs).bit_length()) - len(inputs)), (0, 0)]
        x, y = (tf.constant(np.pad(rows, spare), PRECISION) for rows in (inputs, targets))
        errors, best = [], self.model.get_weights()
        for epoch in range(epochs):
            batches = np.resize(rng.permutation(len(inputs)), (len(x) // size, size))
            self._epoch(x, y, tf.constant(batches, tf.int32), tf.constant(len(inputs) // size))
            errors.append(np.nan_to_num(error(), nan=np.inf))
            waited = epoch - int(np.argmin(errors))
            if waited == 0:
                best = self.model.get_weights()
            if waited >= patience or errors[-1] == 0:
                break
            if waited and waited % max(1, patience // 3) == 0:
                self.optimizer.learning_rate.assign(self.optimizer.learning_rate * RATE_DECAY)
        self.model.set_weights(best)
        return np.array(errors)

    @double_precision()
    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """The model's outputs. Batches have one size, so a row's result depends on no other row."""
        size = self._prediction_batch
        padded = np.pad(inputs.astype(PRECISION), [(0, -len(inputs) % size), (0, 0)])
        batches = map(tf.constant, padded.reshape(-1, size, inputs.shape[1]))
        return np.concatenate([self._forward(batch).numpy() for batch in batches])[: len(inputs)]

    def _steps(
        self, inputs: tf.Tensor, targets: tf.Tensor, batches: tf.Tensor, count: tf.Tensor
    ) -> None:
        weights = self.model.trainable_variables

        def share_out() -> None:
            for weight, values in zip(weights, tf.split(self._vector, self._sizes), strict=True):
                weight.assign(tf.reshape(values, weight.shape))

        def step(batch: tf.Tensor) -> tuple[tf.Tensor]:
            share_out()
            with tf.GradientTape() as tape:
                outputs = self.model(tf.gather(inputs, batches[batch]), training=True)
                loss = self._loss(tf.gather(targets, batches[batch]), outputs)
            self.optimizer.apply([_as_vector(tape.gradient(loss, weights))], [self._vector])
            return (batch + 1,)

        self._vector.assign(_as_vector(weights))
        tf.while_loop(lambda batch: batch < count, step, (0,))
        self._vector.assign(tf.round(self._vector / WEIGHT_GRID) * WEIGHT_GRID)
        share_out()
        for variable in self.optimizer.variables:
            if variable.dtype == PRECISION:
                variable.assign(_leading_bits(variable.value))
