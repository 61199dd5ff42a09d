import numpy as np
import pandas as pd
import pytest

from slopecast.datasets.stand_ins import gnss_slope
from slopecast.warning.paper.inputs import effective_rain, grey_grades, network_inputs, screening
from slopecast.warning.paper.settings import Classification
from slopecast.warning.paper.windows import forward_windows, paper_windows, random_split, time_split

RECORD = gnss_slope(4, start="2020-06-01", end="2020-07-31", missing=0)
WINDOWS = paper_windows(RECORD, 48, 2)


@pytest.mark.parametrize(("decay", "expected"), [(1.0, 35), (0.8, 30), (0.4, 30)])
def test_effective_rain_by_hand(decay, expected):
    # The run 10, 20, 5 peaks at 35, 28 and 24 for these decays; the lone 30 stands apart.
    week = np.array([[10.0, 20, 5, 0, 30, 0, 0]]).T
    assert effective_rain(week, decay) == pytest.approx([expected])
    assert effective_rain(week[:3], 0.8) == pytest.approx([20 + 0.8 * 10])


def test_grey_grades_by_hand():
    # Over their means: reference .5 1 1.5, "same" likewise, "reverse" 1.5 1 .5. So Δ is 0 0 0 and
    # 1 0 1, and the coefficients .5 / (Δ + .5) are 1 1 1 and ⅓ 1 ⅓.
    factors = pd.DataFrame({"same": [10, 20, 30], "reverse": [3, 2, 1]})
    assert grey_grades(pd.Series([1, 2, 3]), factors).tolist() == pytest.approx([1, 5 / 9])


def test_shuffling_lowers_the_grade_of_a_related_input():
    reference = pd.Series(np.random.default_rng(0).uniform(1, 9, 200))
    table = screening(
        reference, pd.DataFrame({"copy": reference, "dry": 0.0, "flat": 1.0}), 0.5, 0.6, 0
    )
    assert table.loc["copy", "shuffled"] < 0.8 < table.loc["copy", "grade"]
    assert table["kept"].tolist() == [True, False, False]


def test_velocities_and_inputs_agree_with_a_plain_loop():
    inputs = network_inputs(RECORD, WINDOWS, Classification())
    assert inputs.shape[1] == 29
    for end in WINDOWS.sampled[100::61]:
        window = RECORD.displacement[:end].tail(48)
        rain = RECORD.readings["rain_mm"][:end]
        totals = [rain.tail(24 * days).sum() for days in range(1, 8)]
        slope = np.polyfit(np.arange(48) / 24, window, 1)[0]
        assert WINDOWS.motion.loc[end, "velocity_mm_per_day"] == pytest.approx(slope)
        np.testing.assert_allclose(inputs.loc[end].iloc[:7], totals, atol=1e-6)
        np.testing.assert_allclose(inputs.loc[end].iloc[11:], window.diff().tail(18), atol=1e-9)


def test_the_first_changes_from_the_start_of_the_window():
    inputs = network_inputs(RECORD, WINDOWS, Classification(changes="first", changes_from="start"))
    window = RECORD.displacement.tail(48).to_numpy()
    np.testing.assert_allclose(inputs.iloc[-1, 11:], window[1:19] - window[0])


def test_rain_that_was_not_measured_is_not_zero():
    assert network_inputs(RECORD, WINDOWS, Classification()).iloc[0, 2:11].isna().all()


def test_only_the_forward_split_keeps_readings_apart():
    training, test = time_split(forward_windows(RECORD, 48, 2, pd.Timestamp("2020-07-10")))
    assert training[-1] <= pd.Timestamp("2020-07-10")
    assert test[0] - training[-1] == pd.Timedelta(hours=48)
    training, test = random_split(WINDOWS, 0.3, 0)
    assert len(test) / len(WINDOWS.sampled) == pytest.approx(0.3, abs=0.01)
    assert test[0] < training[-1]
