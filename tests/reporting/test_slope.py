import numpy as np
import pandas as pd

from slopecast.forecasting.paper.settings import Triggers
from slopecast.records.record import Record
from slopecast.reporting.slope.charts import driver_charts
from slopecast.reporting.slope.page import as_text
from slopecast.reporting.slope.period import period_page
from slopecast.reporting.slope.words import size_beside
from slopecast.warning.status import present_status
from slopecast.watch.period import period_summary
from slopecast.watch.slope import Slope, station_of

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


def test_a_search_that_could_not_run_is_not_said_to_have_found_nothing():
    rain, water_level = driver_charts(SHORT, TIME[0], TIME[-1], Triggers())
    assert "too few" in rain.caption
    assert "too few" in water_level.caption


def test_a_period_without_a_plan_claims_no_clean_record_under_one():
    slope = Slope("hill", "Hill", (station_of("a", present_status(SHORT, as_of=TIME[-1]), ()),))
    page = period_page(slope, period_summary(slope, TIME[0], TIME[-1]))
    assert "No action plan is set." in page
    assert "exceeded 0 times" not in page
