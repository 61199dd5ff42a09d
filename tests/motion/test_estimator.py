import numpy as np
import pytest

from slopecast.motion.examples import STATIONS, examples
from slopecast.motion.network import chances, shipped_layers
from slopecast.motion.track import Track
from slopecast.motion.velocity import present_velocity
from slopecast.motion.windows import windows
from slopecast.series.noise import scatter

UNSEEN = range(200_000, 200_150)


@pytest.fixture(scope="module")
def unseen():
    return examples(UNSEEN)


def test_numpy_agrees_with_tensorflow(unseen):
    from slopecast.motion.training import build
    from slopecast.neural import keras

    assert UNSEEN.start >= STATIONS
    model = build(unseen.inputs.shape[1])
    model.set_weights([array for layer in shipped_layers() for array in layer])
    expected = keras.ops.sigmoid(model(unseen.inputs[:2000])).numpy()
    np.testing.assert_allclose(chances(unseen.inputs[:2000].astype(float)), expected, atol=1e-4)


def test_training_learns_and_hands_back_layers_for_unscaled_inputs():
    from slopecast.motion.training import train

    inputs = np.random.default_rng(0).normal(50, [1, 10, 100], (20_000, 3)).astype("float32")
    layers = train(inputs, inputs > 50, epochs=3)
    assert ((chances(inputs, layers) > 0.5) == (inputs > 50)).mean() > 0.95


def test_the_chances_are_calibrated_on_unseen_stations(unseen):
    chance, truth = chances(unseen.inputs)[:, 0], unseen.answers[:, 0]
    assert truth[chance > 0.9].mean() > 0.95 and truth[chance < 0.1].mean() < 0.02
    middle = (chance > 0.3) & (chance < 0.7)
    assert truth[middle].mean() == pytest.approx(chance[middle].mean(), abs=0.08)


def test_the_weights_are_small():
    assert 4 * sum(array.size for layer in shipped_layers() for array in layer) < 2e6


def test_fast_creep_on_uneven_dates_is_not_taken_for_noise():
    rng = np.random.default_rng(0)
    days = rng.uniform(1, 40, 3000).cumsum()
    assert scatter(days, 10 * days + rng.normal(0, 2, 3000), 3000)[-1] == pytest.approx(2, rel=0.07)


def test_a_window_is_the_difference_of_two_means():
    rng = np.random.default_rng(0)
    days = rng.uniform(0.5, 1.5, 100).cumsum()
    mm = rng.uniform(0, 3, 100).cumsum()
    window = next(each for each in windows(Track.of(days, mm)) if each.size == 9)
    assert window.moved_mm[70] == pytest.approx(mm[62:71].mean() - mm[53:62].mean())
    assert window.days[70] == pytest.approx(days[62:71].mean() - days[53:62].mean())
    assert window.largest_step_mm[70] == pytest.approx(np.diff(mm[53:70]).max())


def test_the_velocity_averages_a_slow_slope_and_keeps_up_with_a_fast_one():
    speed = np.r_[np.full(200, 0.5), 20, 60, 150, 462]
    mm = speed.cumsum() + np.random.default_rng(0).normal(0, 2, len(speed))
    track = Track.of(np.arange(len(mm), dtype=float), mm)
    velocity = present_velocity(track, windows(track), 0.1).mm_per_day
    np.testing.assert_allclose(velocity[150:200], 0.5, atol=0.3)
    np.testing.assert_allclose(velocity[-2:], speed[-2:], rtol=0.06)
