import numpy as np
import pandas as pd
import pytest

from slopecast import read_record
from slopecast.warning.failure import acceleration, failure_history

STEPS = np.arange(1000)


def tertiary_creep(length):
    """At rest until step 600; then v = 200 / (1000 - t), so 1/v reaches zero at step 1000."""
    return 200 * np.log(400 / (1000 - STEPS[:length].clip(600)))


@pytest.mark.parametrize("freq", ["s", "h", "D"])
@pytest.mark.parametrize("length", [900, 960, 990])
def test_the_range_holds_a_planted_failure(station, freq, length):
    record = station(tertiary_creep(length), freq, noise=0.5)
    found, failure = acceleration(record), record.time[0] + 1000 * record.interval
    assert record.time[590] < found.onset < record.time[-1] < found.earliest < failure
    assert failure < found.latest
    assert abs(found.median - failure) < 0.25 * (failure - record.time[-1])


def test_the_range_closes_in_and_uses_only_the_past(station):
    record = station(tertiary_creep(995), noise=0.5)
    history = failure_history(record, 30)
    width = history["latest"] - history["earliest"]
    assert width.iloc[-1] < width.iloc[0] / 10
    for time, row in history.iloc[::5].iterrows():
        assert row.to_dict() == vars(acceleration(record.until(time)))


@pytest.mark.parametrize(
    "ground",
    [0.0 * STEPS, 5.0 * STEPS, 100 * np.sqrt(STEPS), 300.0 * (STEPS > 995)],
    ids=["still", "steady", "slowing", "offset"],
)
def test_there_is_no_range_without_acceleration(station, ground):
    assert not any(acceleration(station(ground, seed=seed)) for seed in range(10))


@pytest.mark.parametrize(("speed", "steps"), [(0, 5), (10, 60)], ids=["stopped", "levelled"])
def test_the_range_goes_when_acceleration_ends(station, speed, steps):
    creep = tertiary_creep(981)
    assert acceleration(station(creep, noise=0.5))
    ground = np.r_[creep, creep[-1] + speed * np.arange(1, steps + 1)]
    assert acceleration(station(ground, noise=0.5)) is None


def test_an_empty_history_keeps_its_columns(station):
    history = failure_history(station(0.0 * STEPS), 5)
    assert history.empty
    assert isinstance(history.index, pd.DatetimeIndex)
    assert list(history) == ["onset", "earliest", "median", "latest"]


def test_a_range_from_before_an_outage_is_not_given_after_it():
    history = failure_history(read_record(simulate="zhongma", noise_mm=0.5))  # it has long outages
    assert len(history) > 5
    assert (history["latest"] > history.index).all()
