import subprocess
import sys

import numpy as np
import pytest

from slopecast.forecasting.paper.cnn_gru import cnn_gru
from slopecast.forecasting.paper.elm import hidden_layer, output_weights, pso_elm, validation_rmse
from slopecast.forecasting.paper.learner import Samples
from slopecast.forecasting.paper.lssvm import dual_solution, kernel, pso_lssvm, squared_distances
from slopecast.forecasting.paper.settings import Periodic, Rivals, Swarm
from slopecast.forecasting.paper.swarm import minimise

RNG = np.random.default_rng(0)
INPUTS = RNG.normal(size=(260, 6))
TARGETS = np.tanh(2 * INPUTS[:, 0]) + 0.5 * INPUTS[:, 3]
SAMPLES = Samples(INPUTS[:200], TARGETS[:200], 150, 150)
PARTICLES = RNG.uniform(-1, 1, (30, 12 * 7))


def test_the_elm_agrees_with_the_pseudo_inverse():
    weights = output_weights(hidden_layer(INPUTS, PARTICLES), TARGETS, 1e-10)
    for particle, ours in zip(PARTICLES, weights, strict=True):
        neurons = particle.reshape(12, 7)
        hidden = 1 / (1 + np.exp(-(INPUTS @ neurons[:, :6].T + neurons[:, 6])))
        np.testing.assert_allclose(ours[0], np.linalg.pinv(hidden) @ TARGETS, rtol=1e-5, atol=1e-6)


def test_the_swarm_beats_as_many_untuned_elms_as_it_tried():
    fit = pso_elm(Periodic(), SAMPLES)
    reached = np.sqrt(np.mean((fit.predict(INPUTS[150:200]) - TARGETS[150:200]) ** 2))
    untuned = np.random.default_rng(1).uniform(-1, 1, (30 * 60, 12 * 7))
    assert reached == pytest.approx(fit.progress[-1], rel=1e-3)
    assert reached < 0.9 * validation_rmse(untuned, SAMPLES, Periodic().ridge).min()


def test_lssvm_satisfies_its_linear_system():
    gram = kernel(squared_distances(INPUTS, INPUTS), 1.5)
    assert gram[0, 1] == pytest.approx(np.exp(-np.sum((INPUTS[0] - INPUTS[1]) ** 2) / 4.5))
    bias, alpha = dual_solution(gram, TARGETS, 20.0)
    ones = np.ones((len(gram), 1))
    system = np.block([[0, ones.T], [ones, gram + np.eye(len(gram)) / 20]])
    np.testing.assert_allclose(system @ np.r_[bias, alpha], np.r_[0, TARGETS], atol=1e-9)


@pytest.mark.parametrize("learner", [pso_lssvm, cnn_gru])
def test_the_rivals_learn_a_known_function(learner):
    settings = Rivals(swarm=Swarm(particles=8, iterations=8), widths=(8,), epochs=60)
    errors = learner(settings, SAMPLES).predict(INPUTS[200:]) - TARGETS[200:]
    assert errors.std() < 0.35 * TARGETS.std()


def test_the_swarm_finds_a_minimum_and_leaves_the_global_stream_alone():
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    best, _ = minimise(lambda swarm: ((swarm - [0.3, -0.7]) ** 2).sum(axis=1), 2, Swarm(), 0)
    np.testing.assert_allclose(best, [0.3, -0.7], atol=0.01)
    np.testing.assert_array_equal(np.random.get_state()[1], before)  # noqa: NPY002


def test_pyswarms_writes_no_log_and_keeps_off_the_root_logger(tmp_path):
    program = (
        "import logging; from slopecast.forecasting.paper.swarm import *;"
        "minimise(lambda x: x.sum(axis=1), 2, Swarm(), 0); print(logging.root.handlers)"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"[]", b"")
    assert not list(tmp_path.iterdir())
