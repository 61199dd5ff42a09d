"""The default warning against threshold rules, on simulated slopes and on the public records."""

from collections.abc import Iterable

import pandas as pd
import warning_field
from failures import EXPONENTS, range_scores
from faults import KINDS, with_fault
from page import percent, publish

from slopecast.datasets.stand_ins import gnss_slope
from slopecast.evaluation.best_threshold import as_quick, threshold_trials
from slopecast.evaluation.events import EventScorer, Tally
from slopecast.evaluation.truth import EVENT_MM_PER_DAY
from slopecast.records.record import Record
from slopecast.warning.default.chance import calibration, chance_cases, chance_scores
from slopecast.warning.methods import RULES
from slopecast.warning.warn import warn

HELD_OUT_SEED = 2000
"""The method was developed on seeds below this one."""
NOISES_MM, MISSING = (0.5, 1.0, 2.0, 3.0, 4.0), (0.02, 0.05, 0.2)
TRAIN_UNTIL = "2020-12-31 23:00"

Run = tuple[Record, pd.DataFrame]


def scores_table(rows: dict[str, dict[str, float]], first_column: str) -> pd.DataFrame:
    table = pd.DataFrame(rows).T.rename_axis(first_column)
    return pd.DataFrame(
        {
            "Caught": table["share_caught"].map(percent),
            "Delay (h)": table["median_delay_hours"],
            "False alarms a year": table["false_alarms_per_year"],
            "Quiet time under alarm": table["quiet_share_under_alarm"].map(percent),
        }
    )


def slope(number: int, **settings: float) -> Record:
    defaults = {"noise_mm": NOISES_MM[number % 5], "missing": MISSING[number % 3]}
    return gnss_slope(HELD_OUT_SEED + number, **defaults | settings)


def runs(records: Iterable[Record], method: str = "default") -> list[Run]:
    return [(record, warn(record, TRAIN_UNTIL, method)) for record in records]


def pooled(results: list[Run], event_mm_per_day: float = EVENT_MM_PER_DAY) -> dict[str, float]:
    tallies = (EventScorer(r, w.index, event_mm_per_day).tally(w["level"]) for r, w in results)
    return sum(tallies, Tally()).scores()


def against_thresholds(results: list[Run]) -> dict[str, dict[str, float]]:
    """Records on which no threshold is as quick are left out of both rows."""
    ours, theirs = Tally(), Tally()
    for record, warnings in results:
        scorer = EventScorer(record, warnings.index)
        tally = scorer.tally(warnings["level"])
        tallies = [trial[2] for trial in threshold_trials(record, scorer)]
        scores = pd.DataFrame(each.scores() for each in tallies)
        for best in as_quick(scores, pd.Series(tally.scores())).index:
            ours, theirs = ours + tally, theirs + tallies[best]
    return {
        "`default`, where a threshold is as quick": ours.scores(),
        "that threshold": theirs.scores(),
    }


def calm(results: list[Run]) -> dict[str, object]:
    """The worst record's highest level, and its share of readings under alarm."""
    levels = [w["level"][r.displacement[w.index].notna()] for r, w in results]
    return {
        "At rest: highest level": str(max(level.max() for level in levels)),
        "At rest: time under alarm": percent(max((level > 0).mean() for level in levels)),
    }


def simulated() -> None:
    records = [slope(number) for number in range(40)]
    results = runs(records)
    rules = {f"`{name}`": pooled(runs(records, name)) for name in RULES}
    methods = {"`default`": pooled(results), **against_thresholds(results), **rules}
    publish("warning", scores_table(methods, "Method"))
    by_case = {f"events from {speed} mm/day": pooled(results, speed) for speed in (2, 3, 10)}
    by_case |= {f"noise {noise:g} mm": pooled(results[n::5]) for n, noise in enumerate(NOISES_MM)}
    publish("warning by case", scores_table(by_case, "`default`"))
    cases = pd.concat([chance_cases(*result) for result in results])
    bands = calibration(cases)[["chance", "rose"]].map(percent)
    publish("chance", bands.set_axis(["Stated chance", "A higher level followed"], axis=1), False)
    names = ["Brier score", 'That of "the level stays"', "Skill"]
    publish("chance scores", pd.DataFrame([chance_scores(cases).values()], columns=names), False)


def faults() -> None:
    def faulty(kind: str, numbers: range, **settings: float) -> list[Run]:
        return runs(with_fault(slope(n, noise_mm=1 + n % 2, **settings), kind, n) for n in numbers)

    moving = scores_table({kind: pooled(faulty(kind, range(100, 108))) for kind in KINDS}, "Fault")
    still = {kind: calm(faulty(kind, range(300, 304), peak_mm_per_day=0)) for kind in KINDS}
    table = moving.iloc[:, :3].join(pd.DataFrame(still).T)
    publish("faults", table.rename(lambda kind: kind.replace("_", " ")))


def failures() -> None:
    seeds = range(HELD_OUT_SEED, HELD_OUT_SEED + 200)
    scores = pd.DataFrame({f"{x:g}": range_scores(x, seeds) for x in EXPONENTS}).T
    table = {
        "Held": scores["share_held"].map(percent),
        "Failed before the range": scores["share_before_the_range"].map(percent),
        "Latest over earliest time left, median": scores["median_latest_over_earliest"],
    }
    publish("failures", pd.DataFrame(table).rename_axis("Exponent α"))


def public() -> None:
    results, ranges = warning_field.results()
    publish("warning on public records", results.rename_axis("Record").to_frame("Result"))
    publish("failure ranges", ranges, False)
    stations = pd.DataFrame(warning_field.other_stations()).T.rename_axis("Station")
    table = {
        "Events": stations["events"],
        "Caught": stations["share_caught"].map(percent),
        "False alarms": stations["false_alarms"],
        "Time at level 3": stations["share_at_level_3"].map(percent),
        "Days in alarm with a failure range": stations["share_of_alarm_with_a_range"].map(percent),
    }
    publish("stations that did not fail", pd.DataFrame(table))


PARTS = {"warning": simulated, "faults": faults, "failures": failures, "warning-public": public}
