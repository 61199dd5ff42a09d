from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from slopecast.datasets.stand_ins import gnss_slope
from slopecast.evaluation.best_threshold import as_quick, threshold_scores
from slopecast.evaluation.events import EventScorer, Tally, event_scores
from slopecast.evaluation.truth import hindsight_velocity

N = np.nan
SPEED = [0, 0, 2, 5, 5, 2, 0, 0, 0, 0, 0, 2, 0, 0, 9, 0, 0, 9, 9, 0]
LEVEL = [0, 0, 0, 0, 1, 2, 1, 0, 1, N, 1, 0, 0, 1, 0, 0, 0, N, N, 0]
READS = [0, 0, 0, 0, 0, 0, 0, 0, 0, N, 0, 0, 0, 0, 0, 0, 0, N, N, 0]


def test_a_worked_example(station):
    record = station(np.array(READS), "D")
    record = replace(record, true_velocity=pd.Series(SPEED, record.time, float))
    tally = EventScorer(record, record.time).tally(pd.Series(LEVEL, record.time))
    assert tally == Tally((24.0, np.inf), 1, 2, 17, 17, 11, 4)
    scores = (tally + tally).scores()
    assert (scores["events"], scores["share_caught"], scores["median_delay_hours"]) == (4, 0.5, 24)
    assert scores["false_alarms_per_year"] == pytest.approx(2 * 365.25 / 17)


def test_alarms_can_be_counted_from_level_2(station):
    record = station(np.array(READS), "D")
    record = replace(record, true_velocity=pd.Series(SPEED, record.time, float))
    levels = {"rule": pd.DataFrame({"level": LEVEL}, record.time)}
    scores = event_scores(record, levels, from_level=2).loc["rule"]
    assert (scores["median_delay_hours"], scores["false_alarms"]) == (48, 0)
    assert np.isnan(scores["false_alarms_per_year"])  # twenty days give no yearly rate


@pytest.mark.parametrize(("pause", "events"), [(8, 1), (30, 2)])
def test_a_measured_slide_and_its_tail_are_one_event(station, pause, events):
    speed = np.repeat([0.0, 30, 0, 6, 0], [50, 30, pause, 12, 50])
    record = station(speed.cumsum(), "D", noise=0.1)
    assert len(EventScorer(record, record.time).events) == events
    simulated = replace(record, true_velocity=pd.Series(speed, record.time))
    assert len(EventScorer(simulated, record.time).events) == 2


def test_nothing_to_score_is_not_a_zero():
    assert np.isnan([Tally().scores()[key] for key in ("share_caught", "share_judged")]).all()


def test_hindsight_finds_motion_on_time_and_ignores_an_offset(station):
    days = np.arange(300)
    velocity = hindsight_velocity(station(8 * (days - 100).clip(0, 30) + 90 * (days > 200), "D"))
    assert velocity.iloc[105:125].mean() == pytest.approx(8, abs=0.2)
    assert velocity.iloc[100] == pytest.approx(4, abs=0.7)
    assert velocity.iloc[140:].max() < 1


def test_the_rival_is_the_quietest_threshold_that_is_as_quick():
    delays = {0: (1, 1, np.inf), 1: (6, 6, 6), 4: (5, 5, 9), 9: (1, 1, 1)}
    trials = pd.DataFrame(Tally(x, false_alarms=false).scores() for false, x in delays.items())
    assert as_quick(trials, pd.Series(Tally((5, 5, 5)).scores())).index.tolist() == [2]
    assert as_quick(trials, pd.Series(Tally((0, 0, 0)).scores())).empty


def test_the_grid_of_thresholds_runs_from_hasty_to_silent():
    record = gnss_slope(0, start="2020-05-01", end="2020-08-31")
    scores = threshold_scores(record, record.time)
    assert scores["false_alarms"].max() > 50
    assert scores.query("false_alarms == 0")["share_caught"].max() == 1
