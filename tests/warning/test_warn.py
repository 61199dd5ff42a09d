import numpy as np
import pytest

from slopecast.errors import SlopecastError
from slopecast.warning.methods import METHODS, NETWORKS
from slopecast.warning.warn import warn


def test_the_frame_runs_from_after_training_to_as_of(station):
    record = station(np.zeros(100), "D")
    result = warn(record, record.time[49], as_of="2020-04-14")
    assert result.index[0] == record.time[50]
    assert result["level"].dtype == "Int64"
    assert result["level"].isna().tolist() == [False] * 50 + [True] * 5


@pytest.mark.parametrize("method", [name for name in METHODS if name not in NETWORKS])
@pytest.mark.parametrize("ground", [np.zeros(3), np.full(60, np.nan)], ids=["three", "none"])
def test_too_few_readings_give_no_level(station, method, ground):
    record = station(ground, "D")
    assert warn(record, record.time[-2], method)["level"].isna().all()


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"method": "guess"}, "unknown method 'guess'"),
        ({"thresholds_mm_per_day": (5, 2, 9)}, "three positive, rising"),
        ({"thresholds_mm_per_day": (1, 2)}, "three positive, rising"),
        ({"thresholds_mm_per_day": (1, 2, "x")}, "three positive, rising"),
        ({"thresholds_mm_per_day": (1, 2, 3), "method": "rain"}, "takes no thresholds"),
        ({"as_of": "2019-01-01"}, "starts after as_of"),
        ({"as_of": "2200-01-01"}, "too long after"),
        ({"train_until": "2021-01-01"}, "no interval after train_until"),
    ],
)
def test_bad_arguments_are_named(station, keywords, message):
    with pytest.raises(SlopecastError, match=message):
        warn(station(np.zeros(99)), **{"train_until": "2020-01-02"} | keywords)
