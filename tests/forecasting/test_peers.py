import sys

import numpy as np
import pytest

from slopecast.api import backtest, forecast
from slopecast.errors import SlopecastError
from slopecast.forecasting import peers


@pytest.mark.parametrize(
    ("model", "module"), [("auto-ets", "statsforecast"), ("chronos-2", "chronos")]
)
def test_a_missing_extra_is_named(model, module, monkeypatch, slopes):
    monkeypatch.setitem(sys.modules, module, None)
    peers._chronos.cache_clear()
    with pytest.raises(SlopecastError, match="`peers` extra"):
        forecast(slopes["monthly"], model=model)


@pytest.mark.parametrize(
    ("increments", "moved", "above"), [(True, [2, 4], [3, 6]), (False, [0, 0], [3, 3])]
)
def test_a_peer_answers_in_displacement_with_its_own_bounds(increments, moved, above, make_record):
    def repeat_last(task, histories):
        last = np.array([past["target"].iloc[-1] for past in histories])
        return last[:, None, None] + np.array([[0], [-1], [3]]) + np.zeros(task.horizon)

    record = make_record(100 + 2 * np.arange(20))
    rows = backtest(record, "2010-01-01", 2, 19, peers.Peer(repeat_last, increments))
    assert rows["forecast_mm"].head(2).isna().all()
    assert (rows["forecast_mm"].tail(2) - 138).tolist() == moved
    assert (rows["upper_mm"] - rows["forecast_mm"]).tail(2).tolist() == above
