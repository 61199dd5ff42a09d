import pandas as pd
import pytest

from slopecast.datasets.stand_ins import gnss_slope
from slopecast.evaluation.truth import hindsight_velocity
from slopecast.warning.methods import METHODS, NETWORKS
from slopecast.warning.warn import warn


@pytest.mark.parametrize("method", [name for name in METHODS if name not in NETWORKS])
def test_no_level_depends_on_a_later_line_of_the_file(method, assert_no_look_ahead):
    assert_no_look_ahead(method)


def test_the_check_catches_hindsight(assert_no_look_ahead):
    def peeking(record, train_until):
        velocity = hindsight_velocity(record)
        return pd.DataFrame({"level": velocity > 5, "velocity_mm_per_day": velocity})

    with pytest.raises(AssertionError, match=r"velocity_mm_per_day|level"):
        assert_no_look_ahead(peeking)


def test_the_default_gives_each_hour_what_it_would_have_given_then():
    record = gnss_slope(5, start="2020-05-01", end="2020-08-15", noise_mm=1)
    whole = warn(record, "2020-06-15")
    assert whole["level"].max() > 0
    for end in whole.index[::149]:
        pd.testing.assert_frame_equal(warn(record, "2020-06-15", as_of=end), whole.loc[:end])
