from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from slopecast import Hybrid, backtest
from slopecast.errors import TooShort
from slopecast.evaluation.scores import score
from slopecast.forecasting.paper.forward import refit_period
from slopecast.forecasting.paper.hybrid import DES_LSSVM, DES_PSO_ELM
from slopecast.forecasting.paper.inputs import around, driver_paths, input_names, six_inputs
from slopecast.forecasting.paper.settings import Training
from slopecast.forecasting.task import Task

SMALL_CNN_GRU = Hybrid(learner="cnn-gru", settings={"rivals": {"widths": [8], "epochs": 5}})


@pytest.mark.parametrize("drivers", ["unknown", "observed"])
@pytest.mark.parametrize("model", [DES_PSO_ELM, DES_LSSVM, SMALL_CNN_GRU])
def test_no_look_ahead(model, drivers, slopes, assert_no_look_ahead):
    record = slopes["monthly"].until("2012-06")
    assert_no_look_ahead(model, record, "2010-03-01", "2011-05-01", drivers=drivers)


def test_no_look_ahead_through_gaps_and_spikes(slopes, assert_no_look_ahead):
    record = slopes["daily"].until("2020-06-30")
    cut = record.displacement.dropna().index[-20]
    assert_no_look_ahead(DES_PSO_ELM, record, "2020-05-01", cut)


def test_no_look_ahead_where_refits_are_fewer(slopes, assert_no_look_ahead):
    record = slopes["daily"].until("2020-06-30")
    model = Hybrid(settings={"training": {"refit_every": 2, "refit_share": 0.2}})
    assert_no_look_ahead(model, record, "2020-05-01", record.displacement.dropna().index[-20])


@pytest.mark.parametrize(
    ("start", "step", "share", "period"),
    [(150, 1, 0.1, 12), (300, 1, 0.1, 24), (900, 1, 0.1, 48), (900, 5, 0.1, 60), (900, 1, 0, 12)],
)
def test_refits_are_fewer_on_a_long_record(start, step, share, period, make_record):
    task = Task(make_record(np.zeros(1000)), np.arange(start, 1000, step), 1, start, step)
    assert refit_period(Training(refit_share=share), task) == period


def test_the_six_inputs_by_hand(make_record):
    record = make_record(
        np.zeros(6), "MS", rain_mm=[1, 2, 3, 4, 5, 6], level_m=[170, 168, 165, 160, 152, 145]
    )
    task = Task(record, np.array([4]), 1, 4, drivers_observed=True)
    changes = around(pd.Series([0, 10, 20, 30, 40, 50]), task.origins, 4)
    assert six_inputs(driver_paths(task), changes).tolist() == [[6, -8, 145, 152, 160, 40]]
    rain_only = replace(record, readings=record.readings.drop(columns="level_m"))
    inputs = six_inputs(driver_paths(replace(task, record=rain_only)), changes)
    assert inputs.tolist() == [[6, 5, 4, 3, 2, 40]]
    assert len(input_names(rain_only)) == 6


def test_unknown_rain_is_the_mean_of_that_month_in_past_years(make_record):
    record = make_record(np.zeros(40), "MS", rain_mm=np.arange(40))
    path = driver_paths(Task(record, np.array([29]), 2, 29))["rain_mm"]
    assert path[:, -6:].tolist() == [[26, 27, 28, 29, (6 + 18) / 2, (7 + 19) / 2]]


def test_the_hybrid_learns_a_slope_that_rain_drives(make_record):
    rain = np.random.default_rng(0).gamma(4, 25, 150)
    record = make_record(np.cumsum(0.1 * rain), "MS", rain_mm=rain)
    runs = {
        name: backtest(record, "2020-01", model=name, drivers="observed")
        for name in ("des-lssvm", "drift")
    }
    rmse = score(record, runs)["rmse_mm"]
    assert rmse["des-lssvm"] < 0.7 * rmse["drift"]


def test_a_short_record_is_named(slopes):
    with pytest.raises(TooShort, match="12 decomposed steps"):
        backtest(slopes["monthly"].until("2008-01"), "2007-12", model="des-pso-elm")
