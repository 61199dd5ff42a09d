"""The smoothed trends, and the share of the forecast that they earn against the network."""

import numpy as np
import pytest

from slopecast.api import backtest
from slopecast.forecasting.default import contest
from slopecast.forecasting.default.trends import Trends, smoothings
from slopecast.forecasting.task import Task


@pytest.mark.parametrize("usual_lead", [3, 7, 24])
def test_each_smoothing_follows_holts_equations_to_the_end_of_a_long_record(usual_lead):
    readings = np.random.default_rng(0).gamma(1, 3, 3000).cumsum()
    for smoothing in smoothings(usual_lead):
        alpha, beta, phi = smoothing.position_gain, smoothing.speed_gain, smoothing.damping
        position = speed = 0.0
        for reading in readings:
            surprise = reading - position - phi * speed
            position += phi * speed + alpha * surprise
            speed = phi * speed + alpha * beta * surprise
        found = [state[-1] for state in smoothing.states(readings)]
        assert found == pytest.approx([position, speed], abs=1e-6)


def test_steady_creep_is_carried_on_across_gaps():
    position = 500 + 2.0 * np.arange(200)
    position[[50, 51, 52, 190, 198]] = np.nan
    last = np.array([199])
    ahead = Trends(position, last, 7).ahead(last, 7)[0]
    np.testing.assert_allclose(ahead, 898 + 2 * np.arange(1, 8), atol=0.05)


def test_the_noise_of_a_station_at_rest_is_averaged_away():
    position, origins = np.random.default_rng(1).normal(0, 5, 1000), np.arange(100, 1000)
    assert Trends(position, origins, 7).ahead(origins, 7)[:, -1].std() < 2.5


@pytest.mark.parametrize(("network_error", "share"), [(10, 0.5), (20, 0.98), (5, 0.02), (11, 0.64)])
def test_the_share_follows_the_errors_of_the_trials(make_record, network_error, share):
    task = Task(make_record(np.zeros(1200)), np.array([3, 1199]), 7, 3)
    trials = contest._trials(task, 7)
    forecasts = (trials.observed + error for error in (10, network_error))
    assert contest._trends_share(task, trials, *forecasts) == pytest.approx([0, share], abs=0.01)


def test_a_forecast_is_the_same_whatever_the_horizon_and_the_first_origin(make_record):
    rng = np.random.default_rng(2)
    record = make_record(rng.gamma(1, 1, 1400).cumsum() + rng.normal(size=1400))
    short, long = (
        backtest(record, record.time[start], horizon).set_index(["origin", "lead"])
        for start, horizon in ((1399, 3), (1300, 20))
    )
    columns = ["forecast_mm", "lower_mm", "upper_mm"]
    np.testing.assert_allclose(short[columns], long.loc[short.index, columns], atol=1e-6)
