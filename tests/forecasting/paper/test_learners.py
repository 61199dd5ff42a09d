import subprocess
import sys

import numpy as np
import pytest

from slopecast.forecasting.paper.elm import elm, hidden_layer, output_weights, validation_rmse
from slopecast.forecasting.paper.learner import learn
from slopecast.forecasting.paper.lssvm import dual_solution, kernel, squared_distances
from slopecast.forecasting.paper.optimiser import optimise, particle_swarm
from slopecast.forecasting.paper.samples import Samples
from slopecast.forecasting.paper.settings import HybridSettings, Periodic, Rivals, Swarm

RNG = np.random.default_rng(0)
INPUTS = RNG.normal(size=(260, 6))
TARGETS = np.tanh(2 * INPUTS[:, 0]) + 0.5 * INPUTS[:, 3]
SAMPLES = Samples(INPUTS[:200], TARGETS[:200], 150, 150)
PARTICLES = RNG.uniform(-1, 1, (30, 12 * 7))


@pytest.mark.parametrize("ridge", [1e-10, 0])
def test_the_elm_agrees_with_the_pseudo_inverse(ridge):
    weights = output_weights(hidden_layer(INPUTS, PARTICLES), TARGETS, ridge)
    for particle, ours in zip(PARTICLES, weights, strict=True):
        neurons = particle.reshape(12, 7)
        hidden = 1 / (1 + np.exp(-(INPUTS @ neurons[:, :6].T + neurons[:, 6])))
        np.testing.assert_allclose(ours[0], np.linalg.pinv(hidden) @ TARGETS, rtol=1e-5, atol=1e-6)


def test_the_swarm_beats_as_many_untuned_elms_as_it_tried():
    fit = elm(Periodic(), SAMPLES)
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


@pytest.mark.parametrize("learner", ["lssvm", "cnn-gru", "lstm", "svr"])
def test_the_rivals_learn_a_known_function(learner):
    rivals = Rivals(swarm=Swarm(particles=8, iterations=8), widths=(8,), epochs=60)
    settings = HybridSettings(periodic=Periodic(learner=learner), rivals=rivals)
    errors = learn(settings, SAMPLES).predict(INPUTS[200:]) - TARGETS[200:]
    assert errors.std() < 0.35 * TARGETS.std()


def test_the_swarm_finds_a_minimum_and_leaves_the_global_stream_alone():
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    best, _ = particle_swarm(lambda swarm: ((swarm - [0.3, -0.7]) ** 2).sum(axis=1), 2, Swarm(), 0)
    np.testing.assert_allclose(best, [0.3, -0.7], atol=0.01)
    np.testing.assert_array_equal(np.random.get_state()[1], before)  # noqa: NPY002


def test_pyswarms_writes_no_log_and_keeps_off_the_root_logger(tmp_path):
    program = (
        "import logging; from slopecast.forecasting.paper.optimiser import *;"
        "particle_swarm(lambda x: x.sum(axis=1), 2, Swarm(), 0); print(logging.root.handlers)"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"[]", b"")
    assert not list(tmp_path.iterdir())


def test_ridge_regression_finds_a_linear_law():
    samples = Samples(INPUTS, INPUTS @ np.arange(6.0), 200, 260)
    fit = learn(HybridSettings(periodic=Periodic(learner="ridge")), samples)
    np.testing.assert_allclose(fit.predict(np.eye(6)), np.arange(6), atol=0.01)


def test_a_random_search_tries_as_many_positions_as_the_swarm_and_keeps_the_best():
    tried = []

    def cost(positions):
        tried.extend(positions)
        return ((positions - 0.3) ** 2).sum(axis=1)

    best, progress = optimise("random", cost, np.zeros(2), Swarm(particles=5, iterations=7), 0)
    assert len(tried) == 35
    assert cost(best[None]) == progress[-1] == cost(np.array(tried)).min()
