import numpy as np
import pytest

from slopecast.warning.paper.classify import ARCHITECTURES
from slopecast.warning.paper.search import random_draws, search
from slopecast.warning.paper.settings import Classification, Network, Search
from slopecast.warning.paper.training import TrainingSet, block_folds, train

INPUTS = np.random.default_rng(0).normal(size=(480, 12))
TRAINING_SET = TrainingSet(
    INPUTS, np.digitize(INPUTS[:, 4:8].sum(axis=1), [-1, 1]), block_folds(np.zeros(480), 2), 3
)


def test_draws_cover_the_papers_space():
    draws = random_draws("resnet", 2000, 0)
    assert {each.depth for each in draws} == set(range(1, 7))
    assert {each.batch_size for each in draws} == set(range(16, 129, 2))
    assert {each.learning_rate for each in draws} == {0.1, 0.01, 0.001, 0.0001}
    assert {each.optimizer for each in draws} == {"sgd", "adagrad", "rmsprop", "adam"}
    assert max(each.depth for each in random_draws("mlp", 200, 0)) == 5


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_each_network_learns_a_known_rule_the_same_way_twice(architecture):
    network, settings = Network(depth=2, learning_rate=0.01), Classification(epochs=60)
    other_seed = settings.model_copy(update={"seed": 1, "epochs": 5})
    (_, first), (_, other), (trainer, second) = (
        train(TRAINING_SET, 0, architecture, network, each)
        for each in (settings, other_seed, settings)
    )
    assert (other != first[:5]).any()
    assert first.max() > 0.7
    np.testing.assert_array_equal(first, second)
    held = TRAINING_SET.folds == 0
    kept = np.mean(trainer.predict(INPUTS[held]).argmax(axis=1) == TRAINING_SET.states[held])
    assert kept == pytest.approx(first.max())


@pytest.mark.parametrize(("drop_early", "validated"), [(True, 1), (False, 3)])
def test_the_search_picks_the_best_validated_draw(drop_early, validated, one_process):
    settings = Classification(epochs=10, search=Search(draws=3, folds=2, drop_early=drop_early))
    best, table = search(TRAINING_SET, "mlp", settings)
    assert table["accuracy"].count() == validated
    assert best == random_draws("mlp", 3, 0)[table["accuracy"].idxmax()]
    if drop_early:
        assert table["accuracy"].idxmax() == table["trial_accuracy"].idxmax()


def test_every_fold_holds_every_state_in_stretches():
    states = np.repeat([0, 1, 2, 0], [1000, 40, 5, 2000])  # one brief slide in a long rest
    folds = block_folds(states, 5)
    for fold in range(5):
        assert np.bincount(states[folds == fold]).tolist() == [600, 8, 1]
    assert np.count_nonzero(np.diff(folds)) < 45


def test_a_state_with_fewer_windows_than_folds_is_still_learned():
    states = np.repeat([0, 1, 2], [100, 2, 1])
    validates = block_folds(states, 5) == 0
    assert set(states[~validates]) == {0, 1, 2}
    assert set(states[validates]) == {0, 1}
