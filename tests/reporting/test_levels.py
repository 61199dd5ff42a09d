from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from slopecast.evaluation.best_threshold import threshold_scores
from slopecast.evaluation.events import event_scores
from slopecast.records.record import Record
from slopecast.reporting.colours import LEVEL_COLOURS
from slopecast.reporting.outlook.status import sentences
from slopecast.reporting.threshold_comparison.failure import failure_figure, failure_table
from slopecast.reporting.threshold_comparison.levels import calibration_figure, trade_off_figure
from slopecast.reporting.timeline import timeline_figure
from slopecast.warning.default.chance import chance_cases
from slopecast.warning.failure import failure_history
from slopecast.warning.status import present_status

RUSH = 200 * np.log(400 / (1000 - np.arange(980).clip(600)))


def record(values, freq="s"):
    time = pd.date_range(0, periods=len(values), freq=freq, name="time")
    return Record(pd.DataFrame({"displacement_mm": values}, time), elapsed=freq == "s")


def test_no_data_is_drawn_apart_from_level_0():
    slope = record(np.zeros(6))
    level = pd.Series([0, 0, None, None, 3, 0], slope.time, "Int64")
    missing, calm, alarm = timeline_figure(slope, {"default": level}).axes[1].collections
    assert missing.get_hatch()
    assert not calm.get_hatch()
    hatched = [missing.get_paths()[0].contains_point((x + 0.5, 0)) for x in range(6)]
    assert hatched == [False, False, True, True, False, False]
    assert to_hex(alarm.get_facecolor()[0]) == LEVEL_COLOURS[3].lower()


def test_no_level_hides_another_and_a_brief_alarm_shows():
    slope = record(np.zeros(30_000))
    level = pd.Series(np.arange(30_000) % 2, slope.time)
    level.iloc[20_050] = 3
    calm, raised, highest = timeline_figure(slope, {"rule": level}).axes[1].collections
    assert calm.get_paths()[0].contains_point((5050, 0.2))
    assert raised.get_paths()[0].contains_point((5050, -0.2))
    assert highest.get_paths()[0].contains_point((20_050, -0.35))


def test_the_failure_range_is_drawn_and_put_in_words():
    slope = record(RUSH)
    history = failure_history(slope, 20)
    axis = failure_figure(slope, history, slope.moment(1000)).axes[1]
    assert len(axis.collections[0].get_segments()) == len(history) > 5
    assert axis.lines[-1].get_ydata()[0] == 1000
    days_left = failure_figure(slope, history).axes[1].lines[0].get_ydata()
    assert days_left[-1] * 86400 == pytest.approx(21, abs=5)
    assert "puts failure between 9" in sentences(present_status(slope, as_of=slope.last_time))[-2]


def test_the_failure_table_holds_a_range_only_once_the_slope_speeds_up():
    slope = record(RUSH)
    held = failure_table(slope, slope.moment(1000))["holds_the_failure"]
    # Five minutes before, the speed has risen by a third; a range needs it to have doubled.
    assert held[["10 minutes", "5 minutes", "1 minute"]].tolist() == [False, False, True]


@pytest.mark.parametrize(("values", "freq"), [(RUSH, "D"), (np.zeros(3), "MS")])
def test_every_figure_draws_with_much_or_little_to_show(values, freq):
    slope = record(values, freq)
    warnings = present_status(slope, as_of=slope.last_time).warnings
    scores = event_scores(slope, {"default": warnings})
    for figure in (
        timeline_figure(slope, {"default": warnings}, slope.time[1]),
        trade_off_figure(slope, scores, threshold_scores(slope, warnings.index)),
        calibration_figure(slope, chance_cases(slope, warnings)),
    ):
        figure.savefig(BytesIO())
        assert figure.axes[0].get_ylabel() or figure.axes[0].get_xlabel()


def test_a_method_without_a_level_is_not_drawn_as_free_of_false_alarms():
    slope = record(np.zeros(50), "D")
    levels = {"calm": 0.0, "mute": np.nan}
    warnings = {name: pd.DataFrame({"level": level}, slope.time) for name, level in levels.items()}
    false_alarms = trade_off_figure(slope, event_scores(slope, warnings)).axes[1]
    assert [text.get_text() for text in false_alarms.texts] == ["0", "–"]
