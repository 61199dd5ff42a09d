import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slopecast.datasets.stand_ins import reservoir_slope
from slopecast.errors import TooShort
from slopecast.forecasting.paper.decomposition import (
    causal_decomposition,
    error_against_truth,
    parts_of,
    with_hindsight,
)
from slopecast.forecasting.paper.denoiser import denoise
from slopecast.forecasting.paper.settings import DECOMPOSITIONS, Decomposition
from slopecast.records.record import Record

DEFAULTS = Decomposition()


def planted(count, noise=1.0):
    month = np.arange(count)
    trend, cycle = 8.0 * month + 0.01 * month**2, 20 * np.sin(2 * np.pi * month / 12)
    return trend, cycle, trend + cycle + np.random.default_rng(0).normal(0, noise, count)


def monthly(values):
    time = pd.date_range("1950-01", periods=len(values), freq="MS", name="time")
    return Record(pd.DataFrame({"displacement_mm": values}, time))


@pytest.mark.parametrize("count", [120, 121, 601])
def test_recovers_a_planted_trend_and_cycle(count):
    trend, cycle, values = planted(count)
    parts = with_hindsight(monthly(values), DEFAULTS)
    inner = slice(12, -12)
    assert np.abs(parts["trend_mm"] - trend).iloc[inner].max() < 4
    assert np.corrcoef(parts["periodic_mm"].iloc[inner], cycle[inner])[0, 1] > 0.99
    np.testing.assert_allclose(parts.sum(axis=1), values, atol=1e-9)


def test_the_newest_reading_of_an_odd_series_counts():
    *_, values = planted(121)
    moved = values + 50 * (np.arange(121) == 120)
    before, after = parts_of(values, DEFAULTS)[-1], parts_of(moved, DEFAULTS)[-1]
    assert after[0] > before[0] + 0.5
    assert after.sum() == pytest.approx(moved[-1])


@pytest.mark.parametrize("slope", [0.0, 8.0])
def test_a_line_is_all_trend_up_to_its_end(slope):
    line = slope * np.arange(60)
    np.testing.assert_allclose(parts_of(line, DEFAULTS), np.outer(line, [1, 0, 0]), atol=1e-6)


def test_denoising_comes_closer_to_the_truth():
    trend, cycle, values = planted(240, noise=5)
    assert np.std(denoise(values, DEFAULTS) - trend - cycle) < 0.8 * np.std(values - trend - cycle)


def test_the_default_denoiser_helps_on_a_slope_that_moves_in_steps():
    def error(settings):
        """On seeds that had no part in choosing the default."""
        records = [reservoir_slope(seed) for seed in range(100, 104)]
        cleaned = [denoise(each.displacement.to_numpy(), settings) for each in records]
        return np.mean(list(map(error_against_truth, records, cleaned)))

    raw = error(Decomposition(wavelet_levels=0))
    assert raw == pytest.approx(2, abs=0.2)
    assert error(DEFAULTS) < raw < error(Decomposition(wavelet_threshold="universal"))


def test_dropping_the_details_leaves_the_means_of_pairs():
    settings = Decomposition(wavelet="haar", wavelet_levels=1, wavelet_rule="zero")
    np.testing.assert_allclose(denoise(np.array([0.0, 2, 3, 9]), settings), [1, 1, 6, 6])


def test_the_residual_goes_to_the_part_that_is_named():
    *_, values = planted(120, noise=3)
    kept, dropped = (
        parts_of(values, Decomposition(wavelet_levels=0, modes=2, residual=part))
        for part in ("periodic", "noise")
    )
    assert np.abs(kept[:, 2]).max() < 1e-9
    assert dropped[12:-12, 2].std() == pytest.approx(3, abs=0.7)
    np.testing.assert_allclose(dropped.sum(axis=1), values)


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(st.integers(9, 90), st.sampled_from([0.001, 10.0]), st.floats(-1e3, 1e3))
def test_units_and_zero_change_nothing_else(count, scale, zero):
    *_, values = planted(count)
    converted = (parts_of(scale * values + zero, DEFAULTS) - [zero, 0, 0]) / scale
    np.testing.assert_allclose(converted, parts_of(values, DEFAULTS), atol=1e-4)


def test_a_forward_row_is_the_end_of_a_decomposition_cut_there():
    *_, values = planted(40)
    stood = causal_decomposition(monthly(values), DEFAULTS)
    np.testing.assert_allclose(stood.iloc[30], parts_of(values[:31], DEFAULTS)[-1])


def test_too_few_readings_are_named():
    with pytest.raises(TooShort, match="8 readings, not 5"):
        causal_decomposition(monthly(np.arange(5.0)), DEFAULTS)


@pytest.mark.parametrize("method", ["emd", "ceemdan", "stl", "hp"])
def test_the_other_methods_recover_a_planted_cycle(method):
    _, cycle, values = planted(120)
    parts = parts_of(values, Decomposition(method=method, trials=5))
    assert np.corrcoef(parts[12:-12, 1], cycle[12:-12])[0, 1] > 0.95
    np.testing.assert_allclose(parts.sum(axis=1), values)


def test_the_moving_average_is_that_of_the_last_year():
    *_, values = planted(200)
    chosen = Decomposition(method="moving-average", denoiser="none", window=48)
    trend = with_hindsight(monthly(values), chosen)["trend_mm"]
    np.testing.assert_allclose(trend, pd.Series(values).rolling(12, 1).mean())


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("method", DECOMPOSITIONS)
@pytest.mark.parametrize("values", [np.zeros(8), np.arange(9.0), np.r_[np.zeros(20), 500.0]])
def test_every_method_splits_a_flat_straight_or_stepped_series(method, values):
    parts = parts_of(values, Decomposition(method=method, trials=2))
    np.testing.assert_allclose(parts.sum(axis=1), values, atol=1e-9)
