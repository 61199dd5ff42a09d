import numpy as np
import pytest

from slopecast.forecasting.paper import vmd


def walk(size, seed):
    values = np.random.default_rng(seed).normal(size=size).cumsum()
    return (values - values.mean()) / values.std()


@pytest.mark.parametrize("size", [8, 30, 240])
@pytest.mark.parametrize(("penalty", "count"), [(2000.0, 3), (500.0, 2), (50.0, 6)])
def test_iterating_the_gains_gives_vmdpys_modes(size, penalty, count):
    for seed in range(3):
        signal = walk(size, seed)
        expected = vmd.by_vmdpy(signal, penalty, count)
        np.testing.assert_allclose(vmd.by_gains(signal, penalty, count), expected, atol=1e-9)


def test_both_give_up_at_the_same_iteration(monkeypatch):
    monkeypatch.setattr(vmd, "TOLERANCE", 0.0)
    signal = walk(240, 0)
    expected = vmd.by_vmdpy(signal, 2000.0, 8)
    np.testing.assert_allclose(vmd.by_gains(signal, 2000.0, 8), expected, atol=1e-9)
    monkeypatch.setattr(vmd, "MOST_ITERATIONS", 50)
    assert np.abs(vmd.by_gains(signal, 2000.0, 8) - expected).max() > 1e-6
