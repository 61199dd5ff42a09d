import pytest

from slopecast.reading import read_record
from slopecast.records.site import Site
from slopecast.reporting import warning_sensitivity as report
from slopecast.warning.paper import sensitivity
from slopecast.warning.paper.classify import Predictions
from slopecast.warning.paper.settings import Classification, Clustering, WarningSensitivity
from slopecast.warning.paper.states import find_states
from slopecast.warning.paper.windows import both_windows

KEYS = {"simulate": "shangmao", "start": "2022-05-01", "end": "2022-08-31", "noise_mm": 1.0}
NETWORKS = Classification()


def perfect(datasets, *_):
    """In place of training: a classifier that gives every window its label."""
    return {
        name: {"kmeans-resnet": Predictions(data.states.state, None, NETWORKS.resnet, None)}
        for name, data in datasets.items()
    }


def test_each_noise_gets_its_own_record_labels_and_network(monkeypatch):
    record, clustering = read_record(**KEYS), Clustering(states=4)
    train_until = record.moment("2022-07-12")
    windows = both_windows(record, 48, 2, train_until)
    own = {protocol: find_states(each, clustering) for protocol, each in windows.items()}
    settings = WarningSensitivity(noise_mm=(0.25, 4))
    cases = sensitivity.noise_cases(record, Site(**KEYS), own, clustering, NETWORKS, settings)
    assert [case.noise_mm for case in cases] == [1, 1, 0.25, 1, 4]
    letter = cases[1].datasets["paper"]
    assert letter.settings.changes == "first"
    assert "acceleration_mm_per_day2" in letter.states.centroids
    quiet = read_record(**KEYS | {"noise_mm": 0.25})
    assert cases[2].record.readings.equals(quiet.readings)

    trained = []
    monkeypatch.setattr(sensitivity, "classify", lambda x, *_: trained.extend(x) or [perfect(x)])
    verdicts = sensitivity.train_cases(cases, perfect(cases[0].datasets))
    assert trained == [f"{case} {name}" for case in (1, 2, 4) for name in ("paper", "forward")]
    agreement = sensitivity.agreement_table(cases, verdicts)
    assert (agreement["accuracy"] == 1).all() and (agreement["majority_accuracy"] < 1).all()
    ratios = agreement.groupby("noise_mm")["motion_to_noise"].first()
    assert ratios[1] == pytest.approx(4 * ratios[4], rel=0.2)

    alarms = sensitivity.alarm_table(cases, verdicts, train_until, 4.4)
    assert report.alarm_finding(alarms).count("\n- ") == 6
    lines = report.noise_figure(record, agreement, alarms).axes[0].lines
    assert lines[0].get_xdata().tolist() == sorted(ratios)
    assert [line.get_ydata()[0] for line in lines[-2:]] == [0.981, 0.993]
