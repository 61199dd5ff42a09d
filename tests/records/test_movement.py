import numpy as np
import pandas as pd
import pytest


def components(along, azimuth, noise=0.0):
    error = np.random.default_rng(1).normal(0, noise, (3, len(along)))
    north, east = along * np.cos(np.radians(azimuth)), along * np.sin(np.radians(azimuth))
    parts = {
        "North (mm)": north + error[0],
        "East (mm)": east + error[1],
        "Up (mm)": error[2] - along,
    }
    return pd.DataFrame(parts)


@pytest.mark.parametrize("azimuth", [0, 40, 135, 225, 300])
def test_components_are_projected_on_the_sliding_direction(read, creep, azimuth):
    along = creep(noise=0)["displacement_mm"]
    record = read(components(along, azimuth, 1) + 5e6)
    assert (record.displacement - along).std() < 1.2


def test_noise_is_not_turned_into_motion(read, creep):
    moved = read(components(creep(step=0, noise=0)["displacement_mm"], 0, 3)).displacement
    assert abs((moved - moved.mean()).skew()) < 0.4 and moved.std() == pytest.approx(3, rel=0.15)


def test_two_spikes_running_do_not_decide_the_direction(read, creep):
    frame = creep(400)
    frame.iloc[[20, 21], 0] -= [400, 200]
    assert read(frame).displacement.iloc[-1] == frame["displacement_mm"].iloc[-1]


def test_a_plunge_takes_in_the_vertical(read, creep):
    along = creep(noise=0)["displacement_mm"]
    record = read(components(along, 70), azimuth=70, plunge=45)
    np.testing.assert_allclose(record.displacement, np.sqrt(2) * along)


@pytest.mark.parametrize(("count", "step"), [(3, 5), (6, 5), (200, 0.05), (200, 5)])
def test_sliding_in_the_negative_direction_gives_the_same_record(read, creep, count, step):
    frame = creep(count, step=step) + 40
    pd.testing.assert_frame_equal(read(-frame).readings, read(frame).readings)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("size", [-500, 8, 500])
def test_declared_offsets(read, creep, sign, size):
    truth = creep()
    shifted = sign * truth
    shifted.loc["2021-02-01":] += size
    known = read(shifted, offsets=[["2021-02-01", size]])
    np.testing.assert_allclose(known.displacement, truth["displacement_mm"], atol=1e-9)
    unknown = read(shifted, offsets=["2021-02-01"])
    assert unknown.displacement.diff()["2021-02-01"] == pytest.approx(0, abs=1e-9)
    assert unknown.breaks[unknown.breaks].index.tolist() == [pd.Timestamp("2021-02-01")]


def test_start_end_and_exclude_take_whole_days(read, creep):
    record = read(
        creep(24 * 9, "h"),
        start="2021-01-02",
        end="2021-01-07",
        exclude=[["2021-01-03", "2021-01-04"]],
    )
    assert record.displacement.resample("D").count().tolist() == [24, 0, 0, 24, 24, 24]
    assert (record.repairs["kind"] == "excluded").sum() == 48
