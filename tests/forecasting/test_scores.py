from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from slopecast.api import backtest
from slopecast.errors import TooShort
from slopecast.evaluation.scores import (
    accuracy,
    interval_score,
    score,
    shared_targets,
)


def test_accuracy_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    y = rng.uniform(5, 50, 40)
    f = 0.8 * y + rng.normal(size=40)
    assert accuracy(np.r_[y, np.nan], np.r_[f, 1]) == pytest.approx(
        {
            "rmse_mm": metrics.root_mean_squared_error(y, f),
            "mae_mm": metrics.mean_absolute_error(y, f),
            "mape_percent": 100 * metrics.mean_absolute_percentage_error(y, f),
            "r2": metrics.r2_score(y, f),
            "r": stats.pearsonr(y, f).statistic,
        }
    )


def test_interval_score_charges_twenty_times_a_miss():
    y = pd.Series([5.0, -1, 12])
    assert interval_score(y, 0 * y, 0 * y + 10).tolist() == pytest.approx([10, 30, 50])


def test_only_shared_unflagged_targets_are_scored(make_record):
    record = make_record(np.arange(10.0))
    flags = {"time": record.time[[3, 7]], "column": "displacement_mm", "kind": ["spike", "restart"]}
    record = replace(record, repairs=pd.DataFrame(flags))
    whole = backtest(record, "2010-01-01", 2, model="persistence").query("lead == 2")
    holed = whole.assign(forecast_mm=whole["forecast_mm"].mask(whole["time"] == record.time[4]))
    rows = shared_targets(record, {"whole": whole, "holed": holed})
    assert record.time.get_indexer(rows["time"]).tolist() == [2, 5, 6, 9] * 2
    with pytest.raises(TooShort):
        shared_targets(record, {"none": whole.assign(forecast_mm=np.nan)})


def test_skill_is_zero_for_persistence_and_one_for_the_truth(slopes):
    record = slopes["monthly"]
    still = backtest(record, "2012-01-01", 2, model="persistence")
    runs = {"still": still, "true": still.assign(forecast_mm=still["observed_mm"])}
    assert score(record, runs, "moving")["skill"].tolist() == pytest.approx([0, 0, 1, 1])
