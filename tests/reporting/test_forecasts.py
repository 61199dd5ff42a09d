from io import BytesIO

import numpy as np
import pytest

from slopecast.datasets.stand_ins import reservoir_slope
from slopecast.errors import TooShort
from slopecast.forecasting.outlook import check_standing, outlook
from slopecast.reporting import comparison as forecasts
from slopecast.reporting.outlook import forecast as report
from slopecast.reporting.outlook import scenarios

RECORD = reservoir_slope().until("2016-03-01")


@pytest.fixture(scope="module")
def ahead():
    plan = reservoir_slope().readings[["level_m"]]
    return outlook(RECORD, 12, {"drawn down $5": plan})


def test_the_fan_starts_at_the_last_reading(ahead):
    figure = report.fan_figure(RECORD, ahead)
    figure.savefig(BytesIO())
    lines = {line.get_label(): line.get_ydata() for line in figure.axes[0].lines}
    moved = ahead.expected["forecast_mm"] - RECORD.displacement.iloc[-1]
    np.testing.assert_allclose(lines["forecast"], [0, *moved])
    assert "simulated" in figure.get_suptitle()


def test_each_scenario_is_drawn_or_said_to_be_left_out(ahead):
    figure = scenarios.scenario_figure(RECORD, ahead)
    figure.savefig(BytesIO())
    added = {line.get_label(): line.get_ydata() for line in figure.axes[1].lines}
    effect = ahead.scenarios["drawn down $5"]["forecast_mm"] - ahead.unplanned["forecast_mm"]
    np.testing.assert_allclose(added["if drawn down $5"], [0, *effect], atol=1e-9)
    said = scenarios.caveat_list(ahead)
    assert all((f"if {name}" in added) != (name in said) for name in ("dry", "wet"))


def test_the_table_and_sentence_end_at_the_horizon(ahead):
    table = report.outlook_table(RECORD, ahead)
    assert table.index[[0, -1]].tolist() == ["2016-04", "2017-03"]
    moved = ahead.expected["forecast_mm"].iloc[-1] - RECORD.displacement.iloc[-1]
    assert table["movement_mm"].iloc[-1] == pytest.approx(moved)
    assert f"2016-03 to 2017-03, the expected change is {moved:.0f}" in (
        report.outlook_sentence(RECORD, ahead)
    )


def test_the_tables_agree_with_errors_worked_out_directly(ahead):
    first = {name: rows.query("lead == 1") for name, rows in ahead.past.items()}
    rmse = {n: ((r["forecast_mm"] - r["observed_mm"]) ** 2).mean() ** 0.5 for n, r in first.items()}
    track = report.track_record_table(RECORD, ahead).loc["1 month"]
    assert track["rmse_mm"] == pytest.approx(rmse["default"])
    assert track["best_baseline_rmse_mm"] == pytest.approx(rmse["seasonal"])
    skill = forecasts.skill_table(RECORD, ahead.past).loc[1, "drift"]
    assert skill == pytest.approx(1 - rmse["drift"] / rmse["persistence"])
    targets = forecasts.periods_table(RECORD, ahead.past)["targets"].xs("default", level="model")
    assert targets["moving"] + targets["quiet"] == targets["all"] == track["targets"]


def test_a_slope_that_has_failed_gets_no_forecast():
    check_standing(RECORD, "2016-04-01")
    with pytest.raises(TooShort, match="the slope has failed"):
        check_standing(RECORD, "2016-02-10")


def test_figures_show_each_model(ahead):
    figure = forecasts.forecasts_figure(RECORD, ahead.past, 3)
    assert [axis.get_title("left") for axis in figure.axes] == ["default", "drift", "seasonal"]
    read = figure.axes[0].lines[1].get_ydata()
    np.testing.assert_allclose(read, RECORD.displacement.diff(3).tail(len(read)))
    skill = forecasts.skill_figure(RECORD, {"unknown": ahead.past})
    assert [line.get_label() for line in skill.axes[0].lines] == list(ahead.past)
