"""The forecast's network: its arithmetic, its training and its calibration."""

from importlib.resources import files

import numpy as np
import pytest

from slopecast.forecasting.default.network import training
from slopecast.forecasting.default.network.drivers import _Regression
from slopecast.forecasting.default.network.examples import examples
from slopecast.forecasting.default.network.layers import WEIGHTS_FILE, answer, shipped_networks
from slopecast.forecasting.default.network.questions import Questions
from slopecast.neural import keras, tf


@pytest.fixture(scope="module")
def unseen():
    return examples(range(training.STATIONS, training.STATIONS + 60))


def test_numpy_answers_as_tensorflow_does(unseen):
    questions, weights = Questions(*(x.astype(float) for x in unseen[0])), shipped_networks()[0]
    tensors = Questions(*map(tf.constant, questions))
    theirs = answer(tensors, {name: tf.constant(x) for name, x in weights.items()}, keras.ops)
    np.testing.assert_allclose(answer(questions, weights), theirs, rtol=1e-4, atol=1e-5)


def test_on_unseen_stations_it_beats_the_plain_rules_and_covers_nine_in_ten(unseen):
    questions, outcomes = unseen
    moved, below, above = answer(questions, shipped_networks()[0])
    error = outcomes.moved_mm - moved
    assert np.average((error / outcomes.plain_error_mm) ** 2, weights=outcomes.weight) < 0.9
    inside = (-below < error) & (error < above)
    assert np.average(inside, weights=outcomes.weight) == pytest.approx(0.9, abs=0.03)


def test_training_lowers_the_loss(unseen):
    trained = training.train(*unseen, seed=0, epochs=40)
    untrained = trained | training.untrained(np.random.default_rng(0), unseen[0])
    untrained = {name: x.astype("float32") for name, x in untrained.items()}
    assert training.loss(*unseen, trained) < 0.8 * training.loss(*unseen, untrained)


def test_the_regression_recovers_planted_coefficients():
    terms = np.random.default_rng(0).normal(size=(20_000, 14))
    cases = np.column_stack([np.ones(len(terms)), terms, 5 + 2 * terms[:, 1] - terms[:, 4]])
    fit = _Regression((cases.T @ cases)[None])
    expected = 5 + np.array([0, 2, 0, 0, -1]) / 1.105  # the ridge penalty shrinks them by this
    np.testing.assert_allclose(fit.at(np.eye(14)[None, :5])[0], expected, atol=0.02)


def test_both_networks_weights_are_small():
    packages = ("slopecast.motion", "slopecast.forecasting.default.network")
    assert sum(len((files(each) / WEIGHTS_FILE).read_bytes()) for each in packages) < 2e6
