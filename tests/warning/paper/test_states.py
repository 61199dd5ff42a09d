import numpy as np
import pandas as pd
import pytest

from slopecast.datasets.stand_ins import gnss_slope
from slopecast.errors import TooShort
from slopecast.records.record import Record
from slopecast.warning.paper.scores import agreement
from slopecast.warning.paper.settings import Clustering
from slopecast.warning.paper.states import find_states
from slopecast.warning.paper.windows import paper_windows


def hourly(speeds):
    time = pd.date_range("2020-01-01", periods=len(speeds), freq="h", name="time")
    return Record(pd.DataFrame({"displacement_mm": np.cumsum(speeds) / 24}, time))


def test_planted_speeds_become_ordered_states_in_mm_per_day():
    windows = paper_windows(hourly(np.repeat([20.0, 0, 30, 10], 2000)), 48, 2)
    states = find_states(windows, Clustering(states=4))
    np.testing.assert_allclose(states.centroids["velocity_mm_per_day"], [0, 10, 20, 30], atol=0.2)
    assert states.state.iloc[[1000, 3000, 5000, 7000]].tolist() == [2, 0, 3, 1]


def test_the_elbow_finds_three_planted_speeds():
    windows = paper_windows(hourly(np.repeat([0.0, 10, 20], 2000)), 48, 2)
    assert find_states(windows, Clustering()).centroids["level"].tolist() == [0, 2, 3]


def test_acceleration_is_in_mm_per_day_squared():
    windows = paper_windows(hourly(3 * np.arange(500) / 24), 48, 2)
    states = find_states(windows, Clustering(acceleration=True))
    np.testing.assert_allclose(states.centroids["acceleration_mm_per_day2"], 3)


@pytest.mark.parametrize(
    ("count", "cause"), [(60, "30 training windows"), (500, "different velocities")]
)
def test_a_record_without_states_says_why(count, cause):
    with pytest.raises(TooShort, match=cause):
        find_states(paper_windows(hourly(np.zeros(count)), 48, 2), Clustering())


def test_a_motionless_record_has_states_and_only_the_fastest_can_alarm():
    states = find_states(paper_windows(gnss_slope(peak_mm_per_day=0), 48, 2), Clustering(states=4))
    assert (states.state > 0).mean() > 0.7
    assert states.centroids["level"].tolist() == [0, 0, 0, 3]


@pytest.mark.parametrize(
    ("speeds", "levels"),
    [([-2.0, 1.5, 10, 20], [0, 0, 2, 3]), ([1.0, 4, 10, 20], [0, 1, 2, 3])],
    ids=["noise of both signs", "steady creep"],
)
def test_the_resting_state_is_level_0_beside_a_cluster_of_negative_noise(speeds, levels):
    windows = paper_windows(hourly(np.repeat(speeds, 2000)), 48, 2)
    centroids = find_states(windows, Clustering(states=4)).centroids
    assert centroids["level"].tolist() == levels


def test_one_fall_of_the_sensor_does_not_make_movement_rest():
    speeds = np.r_[np.zeros(4000), np.full(50, -40.0), np.zeros(2000), np.full(2000, 10.0)]
    centroids = find_states(paper_windows(hourly(speeds), 48, 2), Clustering(states=3)).centroids
    assert centroids["level"].tolist() == [0, 0, 3]


def test_agreement_is_averaged_over_the_states_that_occur():
    actual, guess = pd.Series([0, 0, 0, 1, 1, 3]), pd.Series([0, 0, 1, 1, 2, 2])
    precision, recall = (1 + 1 / 2 + 0) / 3, (2 / 3 + 1 / 2 + 0) / 3
    assert list(agreement(actual, guess).values()) == pytest.approx([1 / 2, precision, recall])


def test_no_test_windows_give_no_score_rather_than_zero():
    assert np.isnan(list(agreement(pd.Series([]), pd.Series([])).values())).all()
