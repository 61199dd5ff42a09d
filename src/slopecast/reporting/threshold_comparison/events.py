"""Event scores as tables and a sentence."""

from collections.abc import Iterable, Mapping

import pandas as pd

from slopecast.evaluation.repeats import REPEAT, median_and_range
from slopecast.evaluation.truth import LEAST_TRAVEL_MM
from slopecast.records.record import Record
from slopecast.reporting.text import counted


def rules_table(warnings: Mapping[str, pd.DataFrame], rules: Iterable[str]) -> pd.DataFrame:
    """The values that each rule states for itself."""
    values = {name: warnings[name]["reason"].iloc[-1] for name in rules}
    return pd.Series(values, name="values").rename_axis("rule").to_frame()


def scores_table(scores: pd.DataFrame) -> pd.DataFrame:
    """`event_scores` for readers. A method that gave no level has no score, rather than zero.

    Repeats become a median and a range.
    """
    table = pd.DataFrame(
        {
            "events": scores["events"],
            "caught_percent": 100 * scores["share_caught"],
            "median_delay_hours": scores["median_delay_hours"],
            "false_alarms": scores["false_alarms"].astype("Int64"),
            "false_alarms_a_year": scores["false_alarms_per_year"],
            "quiet_time_in_alarm_percent": 100 * scores["quiet_share_under_alarm"],
            "time_judged_percent": 100 * scores["share_judged"],
        }
    )
    table.loc[scores["share_judged"] == 0, ["caught_percent", "false_alarms"]] = None
    if table["false_alarms_a_year"].isna().all():
        table = table.drop(columns="false_alarms_a_year")
    return median_and_range(table) if REPEAT in table.index.names else table


def truth_sentence(record: Record, scores: pd.DataFrame, event_mm_per_day: float) -> str:
    """What stands for the truth on this record, and how many events it holds."""
    truth = (
        "the simulator's true velocity"
        if record.simulated
        else "the velocity seen with hindsight, in centred windows, "
        f"where a spell must gain {LEAST_TRAVEL_MM:g} mm"
    )
    events, unseen = scores[["events", "unobserved_events"]].iloc[0]
    return (
        f"The truth is {truth}. At an event speed of {event_mm_per_day:g} mm/day the span holds "
        f"**{counted(events, 'event')}** that can be scored, and {unseen} that fell mostly in gaps."
    )
