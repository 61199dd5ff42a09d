import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.reporting.slope.page import as_text
from slopecast.reporting.slope.words import size_beside

TIME = pd.date_range("2020-01-01", periods=20, name="time")
NOISE = np.random.default_rng(0).normal(0, 0.3, len(TIME))
SHORT = Record(pd.DataFrame({"displacement_mm": NOISE, "rain_mm": 1.0, "level_m": 150.0}, TIME))


def test_sizes_have_no_false_precision_and_scores_keep_theirs():
    table = {"movement_mm": [-0.3, np.nan], "peak_mm_per_day": 0.1, "rmse_mm": 0.004, "n": 3}
    assert as_text(pd.DataFrame(table)).to_numpy().tolist() == [
        ["-0.3", "0.1", "0.0040", "3"],
        ["–", "0.1", "0.0040", "3"],
    ]


def test_a_value_is_not_rounded_onto_its_rules_limit():
    assert size_beside(151.6, 152) == "151.6"
    assert size_beside(0.1 + 0.2, 0.3) == "0.3"
