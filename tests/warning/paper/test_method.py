import pytest

from slopecast.datasets.stand_ins import gnss_slope
from slopecast.warning.paper.classify import ARCHITECTURES, classify, dataset
from slopecast.warning.paper.method import KMeansNetwork, as_levels
from slopecast.warning.paper.settings import Classification, Clustering, Network
from slopecast.warning.paper.states import find_states
from slopecast.warning.paper.windows import paper_windows

SHALLOW = Network(depth=1, learning_rate=0.01)
SMALL = Classification(epochs=2, resnet=SHALLOW, mlp=SHALLOW, lenet=SHALLOW)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_no_look_ahead(architecture, assert_no_look_ahead):
    assert_no_look_ahead(KMeansNetwork(architecture, classification=SMALL))


def test_the_paper_protocol_fails_the_same_test(assert_no_look_ahead):
    def published(record, train_until):
        states = find_states(paper_windows(record, 48, 2), Clustering())
        return as_levels(states, states.state)

    with pytest.raises(AssertionError, match="are different"):
        assert_no_look_ahead(published)


def test_settings_alone_search_all_three_networks(one_process):
    settings = Classification.checked(
        {"epochs": 2, "search": {"draws": 1, "folds": 2, "drop_early": False}}
    )
    record = gnss_slope(0, start="2020-06-01", end="2020-07-10")
    states = find_states(paper_windows(record, 48, 2), Clustering())
    verdicts = classify({"paper": dataset(record, states, "paper", settings)}, settings)["paper"]
    assert list(verdicts) == ["kmeans-resnet", "kmeans-mlp", "kmeans-lenet"]
    for verdict in verdicts.values():
        (draw,) = verdict.draws.to_dict("records")
        assert 0 < draw.pop("accuracy") <= 1
        assert verdict.network == Network(**draw)
