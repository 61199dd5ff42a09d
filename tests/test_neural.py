import numpy as np
import pytest

from slopecast.neural import (
    OPTIMIZER_BITS,
    WEIGHT_GRID,
    BatchNormalization,
    Convolution,
    Trainer,
    double_precision,
    keras,
    seed_weights,
    tf,
)

RNG = np.random.default_rng(0)


@pytest.mark.parametrize("strides", [1, 2])
@pytest.mark.parametrize("length", [1, 8, 15])
def test_the_convolution_is_keras_conv1d(length, strides):
    signal = RNG.normal(size=(4, length, 3)).astype("float32")
    theirs = keras.layers.Conv1D(5, 3, strides, "same", bias_initializer="random_normal")
    expected, ours = theirs(signal), Convolution(5, strides)
    ours(signal)
    ours.set_weights(theirs.get_weights())
    np.testing.assert_allclose(ours(signal), expected, atol=1e-5)


@double_precision()
def test_the_batch_normalization_is_that_of_keras():
    signal, slopes = (tf.constant(RNG.normal(2, 3, (8, 5, 3))) for _ in range(2))
    weights = RNG.uniform(0.5, 2, (4, 3))

    def results(layer):
        layer.build(signal.shape)
        layer.set_weights(list(weights))
        with tf.GradientTape() as tape:
            tape.watch(signal)
            outputs = layer(signal, training=True)
        gradients = tape.gradient(outputs, [signal, *layer.trainable_variables], slopes)
        return [outputs, *gradients, *layer.get_weights(), layer(signal)]

    theirs = results(keras.layers.BatchNormalization(momentum=0.9))
    for ours, expected in zip(results(BatchNormalization(momentum=0.9)), theirs, strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-12)


@double_precision()
def line():
    model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1)])
    return model, keras.optimizers.Adam(0.05), keras.losses.MeanSquaredError()


def test_an_epoch_is_keras_fit_on_the_same_batches():
    inputs, targets = RNG.normal(size=(96, 3)), RNG.normal(size=(96, 1))
    trainer = Trainer(*line())
    trainer.fit(inputs, targets, lambda: 0.0, batch_size=32, epochs=1, patience=1, seed=7)
    model, optimizer, loss = line()
    seed_weights(model, 7)
    model.compile(optimizer, loss)
    order = np.random.default_rng(7).permutation(96)
    model.fit(inputs[order], targets[order], batch_size=32, shuffle=False, verbose=0)
    np.testing.assert_allclose(trainer.predict(inputs), model(inputs), atol=5 * WEIGHT_GRID)
    assert trainer.predict(inputs).dtype == np.float64
    assert keras.config.floatx() == "float32"


def test_a_difference_in_the_last_digits_leaves_no_trace_after_an_epoch():
    inputs, targets = RNG.normal(size=(96, 3)), RNG.normal(size=(96, 1))
    trainer = Trainer(*line())

    def state(nudge):
        options = {"batch_size": 8, "epochs": 1, "patience": 1, "seed": 7}
        trainer.fit(inputs * (1 + nudge), targets, lambda: 0.0, **options)
        variables = [*trainer.model.variables, *trainer.optimizer.variables]
        return np.concatenate([variable.numpy().ravel() for variable in variables])

    np.testing.assert_array_equal(state(0), state(1e-14))
    assert (state(0) != state(2.0 ** (4 - OPTIMIZER_BITS))).any()


def test_training_slows_and_then_stops_without_progress():
    trainer, errors = Trainer(*line()), iter([3, 2, *[5] * 50])
    seen = trainer.fit(
        np.ones((8, 3)),
        np.ones((8, 1)),
        errors.__next__,
        batch_size=4,
        epochs=50,
        patience=6,
        seed=7,
    )
    assert len(seen) == 8
    assert float(trainer.optimizer.learning_rate) == pytest.approx(0.05 / 4, rel=1e-3)


def test_training_stops_at_an_error_that_cannot_be_bettered():
    trainer, errors = Trainer(*line()), iter([3, 4, *[0] * 50])
    options = {"batch_size": 4, "epochs": 50, "patience": 6, "seed": 7}
    seen = trainer.fit(np.ones((8, 3)), np.ones((8, 1)), errors.__next__, **options)
    assert seen.tolist() == [3, 4, 0]


def test_the_seed_alone_decides_weights_and_dropout():
    def dropped_out(seed):
        layers = keras.layers
        model = keras.Sequential(
            [keras.Input((4, 2)), layers.GRU(8), layers.Dropout(0.5), layers.Dense(3)]
        )
        seed_weights(model, seed)
        return model(np.ones((5, 4, 2)), training=True).numpy()

    np.testing.assert_array_equal(dropped_out(1), dropped_out(1))
    assert not np.allclose(dropped_out(1), dropped_out(2))
