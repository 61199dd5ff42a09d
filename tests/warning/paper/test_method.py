import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.svm import SVR

from slopecast import SlopecastError
from slopecast.datasets.stand_ins import gnss_slope
from slopecast.warning.paper.classify import ARCHITECTURES, classify, dataset
from slopecast.warning.paper.method import KMeansClassifier, as_levels
from slopecast.warning.paper.settings import TO_THE_LETTER, Classification, Clustering, Network
from slopecast.warning.paper.states import find_states
from slopecast.warning.paper.windows import paper_windows

SHALLOW = Network(depth=1, learning_rate=0.01)
SMALL = Classification(epochs=2, resnet=SHALLOW, mlp=SHALLOW, lenet=SHALLOW)


@pytest.mark.parametrize("classifier", [*ARCHITECTURES, ExtraTreesClassifier(5)])
def test_no_look_ahead(classifier, assert_no_look_ahead):
    assert_no_look_ahead(KMeansClassifier(classifier, settings={"classification": SMALL}))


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
    verdicts = classify({"paper": dataset(record, states, "paper", settings)})[0]["paper"]
    assert list(verdicts) == ["kmeans-resnet", "kmeans-mlp", "kmeans-lenet"]
    for verdict in verdicts.values():
        (draw,) = verdict.draws.to_dict("records")
        assert 0 < draw.pop("accuracy") <= 1
        assert verdict.network == Network(**draw)


def test_any_classifier_learns_the_states_and_is_validated_on_the_networks_fold():
    record = gnss_slope(0, start="2020-06-01", end="2020-07-10", noise_mm=0.1)
    data = dataset(record, find_states(paper_windows(record, 48, 2), Clustering()), "paper", SMALL)
    repeats = classify({"paper": data}, ["sklearn.ensemble:ExtraTreesClassifier"], seeds=2)
    first, second = (each["paper"]["kmeans-ExtraTreesClassifier"] for each in repeats)
    agrees = first.state == data.states.state
    assert agrees[data.test].mean() > 0.9
    held_out = data.training[data.training_set.folds == 0]
    assert first.validation_accuracy == agrees[held_out].mean()
    assert not first.state.equals(second.state)
    with pytest.raises(SlopecastError, match=r"^SVR is no classifier$"):
        classify({"paper": data}, [SVR()])


def test_to_the_letter_each_of_four_states_is_a_level():
    record = gnss_slope(0, start="2020-01-01", end="2020-04-30")
    windows, letter = paper_windows(record, 48, 2), Clustering(**TO_THE_LETTER["clustering"])
    assert find_states(windows, letter).centroids["level"].tolist() == [0, 1, 2, 3]
    ours = find_states(windows, letter.changed({"resting": "within-noise"}))
    assert ours.centroids["level"].tolist()[:2] == [0, 0]
