from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from slopecast.api import backtest
from slopecast.errors import TooShort
from slopecast.evaluation.scores import score
from slopecast.forecasting.paper.cnn_gru import cnn_gru
from slopecast.forecasting.paper.decomposition import with_hindsight
from slopecast.forecasting.paper.elm import DES_PSO_ELM
from slopecast.forecasting.paper.hybrid import Hybrid, refit_period
from slopecast.forecasting.paper.inputs import around, driver_paths, input_names, six_inputs
from slopecast.forecasting.paper.lssvm import DES_LSSVM
from slopecast.forecasting.paper.published import as_published, spans
from slopecast.forecasting.paper.settings import Decomposition, Rivals, Training, Trend
from slopecast.forecasting.paper.smoothing import with_trend
from slopecast.forecasting.task import Task

SMALL_CNN_GRU = Hybrid(partial(cnn_gru, Rivals(widths=(8,), epochs=5)))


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
    model = replace(DES_PSO_ELM, training=Training(refit_every=2, refit_share=0.2))
    assert_no_look_ahead(model, record, "2020-05-01", record.displacement.dropna().index[-20])


@pytest.mark.parametrize(
    ("start", "step", "share", "period"),
    [(150, 1, 0.1, 12), (300, 1, 0.1, 24), (900, 1, 0.1, 48), (900, 5, 0.1, 60), (900, 1, 0, 12)],
)
def test_refits_are_fewer_on_a_long_record(start, step, share, period, make_record):
    task = Task(make_record(np.zeros(1000)), np.arange(start, 1000, step), 1, start, step)
    assert refit_period(Training(refit_share=share), task) == period


def test_the_paper_protocol_fails_the_same_test(slopes, assert_no_look_ahead):
    def published(task):
        span = spans(task.record, "2009-01", "2010-01")
        parts = with_trend(with_hindsight(task.record, Decomposition()), Trend(), span.index[24])
        run = as_published(DES_PSO_ELM, task.record, parts, span)
        return run.predicted["total_mm_forecast"].reindex(task.time).to_numpy()[task.targets]

    with pytest.raises(AssertionError, match=r"forecast_mm.* are different"):
        assert_no_look_ahead(
            published, slopes["monthly"], "2010-03-01", "2011-05-01", 1, 1, "observed"
        )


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
    assert path.tolist() == [[26, 27, 28, 29, (6 + 18) / 2, (7 + 19) / 2]]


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
