import numpy as np
import pytest

from slopecast.datasets.stand_ins import gnss_slope, reservoir_slope


def error(record, truth):
    return (record.displacement - truth["displacement_mm"]).abs()


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("landing", [0, 60])
def test_a_restart_is_not_movement(read, creep, sign, landing):
    truth = creep()
    counter = truth.copy()
    counter.iloc[120:] -= truth.iloc[120] - landing
    record = read(sign * counter)
    assert error(record, truth).max() < 4
    assert record.displacement.count() == 199
    assert np.flatnonzero(record.breaks).tolist() == [121]


def test_a_restart_inside_a_gap(read, creep):
    counter = creep()
    counter.iloc[110:] -= 220
    record = read(counter.drop(counter.index[100:140]))
    assert record.displacement.dropna().diff().abs().max() < 5


def test_yearly_restarts_of_a_monthly_counter(read):
    truth = reservoir_slope().displacement
    record = read(truth - truth.groupby(truth.index.year).transform("first"))
    assert record.displacement.dropna().diff().min() > -12
    assert record.breaks.sum() >= 13


def test_a_fine_sensor_restarts_too(read, creep):
    counter = creep(step=5, noise=2) / 100
    counter.iloc[120:] -= 6
    assert read(counter).displacement.iloc[-1] == pytest.approx(9.95, abs=0.15)


@pytest.mark.parametrize("length", [1, 2, 3, 10, 40])
@pytest.mark.parametrize("fault", ["zero", "low", "high"])
def test_what_comes_back_changes_nothing_after_it(read, creep, length, fault):
    truth = creep() + 300
    broken = truth.copy()
    span = slice(100, 100 + length)
    broken.iloc[span] = {"zero": 0, "low": truth[span] - 200, "high": truth[span] + 200}[fault]
    record = read(broken)
    assert error(record, truth).iloc[span.stop :].max() < 1e-9
    if fault != "high":
        assert error(record, truth).max() < 4


@pytest.mark.parametrize("length", [1, 5])
def test_zero_may_lie_ahead_of_the_slope(read, creep, length):
    truth = creep() - 2000
    broken = truth.copy()
    broken.iloc[150:] -= truth.iloc[150]
    broken.iloc[100 : 100 + length] = 0
    record = read(-broken)
    assert error(record, truth).max() < 4 and record.displacement.count() == 199 - length


def test_a_sensor_that_keeps_dropping_to_zero(read, creep):
    truth = creep() + 300
    broken = truth.copy()
    broken.iloc[50:90:2] = 0
    record = read(broken)
    assert error(record, truth).max() == 0 and not record.breaks.any()


@pytest.mark.parametrize("start", [-3000, -60, 0, 500])
def test_a_sudden_acceleration_comes_through(read, creep, start):
    truth = creep(step=0) + start
    truth.iloc[150:, 0] += np.r_[55, 60, np.geomspace(100, 5000, 48)]
    record = read(truth)
    np.testing.assert_allclose(record.displacement, truth["displacement_mm"])
    assert record.repairs.empty


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("peak", [0, 25])
def test_noise_and_spikes_shift_nothing(read, seed, peak):
    truth = gnss_slope(seed, end="2020-08-01", peak_mm_per_day=peak, noise_mm=1 + 2 * seed).readings
    record = read(truth)
    assert error(record, truth).max() < 1e-9
    assert record.displacement.count() > truth["displacement_mm"].count() - 3
    assert 5 <= record.spikes.sum() <= 30
