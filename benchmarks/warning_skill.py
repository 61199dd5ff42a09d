"""Print the tables of docs/warning.md: the default method on simulated and public records.

    SLOPECAST_DATA=FOLDER uv run python benchmarks/warning_skill.py

Without SLOPECAST_DATA it prints the simulated tables alone. Name any of `simulated`, `failures`,
`speed` and `public` to run only those.
"""

import os
import sys
import time
import timeit
from collections.abc import Iterable
from functools import partial

import pandas as pd
import warning_field
from failures import EXPONENTS, range_scores
from faults import KINDS, with_fault

from slopecast.datasets.stand_ins import gnss_slope
from slopecast.records.record import Record
from slopecast.series.calendar import DAY
from slopecast.warning.default.chance import calibration, chance_cases, chance_scores
from slopecast.warning.events import EventScorer, Tally
from slopecast.warning.methods import RULES
from slopecast.warning.rival import as_quick, threshold_trials
from slopecast.warning.truth import EVENT_MM_PER_DAY
from slopecast.warning.warn import warn

HELD_OUT_SEED = 2000
"""The method was developed on seeds below this one."""
NOISES_MM, MISSING = (0.5, 1.0, 2.0, 3.0, 4.0), (0.02, 0.05, 0.2)
TRAIN_UNTIL = "2020-12-31 23:00"

Run = tuple[Record, pd.DataFrame]


def show(title: str, rows: dict | pd.DataFrame) -> None:
    table = pd.DataFrame.from_dict(rows, orient="index") if isinstance(rows, dict) else rows
    print(f"\n## {title}\n\n{table.to_markdown(floatfmt='.3g')}", flush=True)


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
        if rival := as_quick(list(threshold_trials(record, scorer)), tally):
            ours, theirs = ours + tally, theirs + rival[2]
    return {"default, where one is as quick": ours.scores(), "best threshold": theirs.scores()}


def calm(results: list[Run]) -> dict[str, float]:
    """The worst record's share judged, share of that at level 0, and level."""
    levels = [w["level"][r.displacement[w.index].notna()] for r, w in results]
    return {
        "records": len(levels),
        "least_share_judged": min(level.notna().mean() for level in levels),
        "least_share_at_0": min((level == 0).mean() for level in levels),
        "highest_level": max(level.max() for level in levels),
    }


def simulated() -> None:
    records = [slope(number) for number in range(40)]
    results = runs(records)
    rules = {name: pooled(runs(records, name)) for name in RULES}
    show("Simulated slopes", {"default": pooled(results), **against_thresholds(results), **rules})
    show("By noise (mm)", {noise: pooled(results[n::5]) for n, noise in enumerate(NOISES_MM)})
    show("By event speed (mm/day)", {v: pooled(results, v) for v in (2, 3, EVENT_MM_PER_DAY, 10)})
    cases = pd.concat([chance_cases(*result) for result in results])
    show("Chance of a higher level", calibration(cases))
    show("Brier scores", {"default": chance_scores(cases)})

    def faulty(kind: str, numbers: range, **settings: float) -> list[Run]:
        return runs(with_fault(slope(n, noise_mm=1 + n % 2, **settings), kind, n) for n in numbers)

    show("Other faults", {kind: pooled(faulty(kind, range(100, 108))) for kind in KINDS})
    still = {"plain": calm(runs(slope(n, peak_mm_per_day=0) for n in range(200, 220)))}
    still |= {kind: calm(faulty(kind, range(300, 304), peak_mm_per_day=0)) for kind in KINDS}
    show("Motionless or steady", still)


def failures() -> None:
    seeds = range(HELD_OUT_SEED, HELD_OUT_SEED + 200)
    show("Time of failure, by exponent", {x: range_scores(x, seeds) for x in EXPONENTS})


def speed() -> None:
    """CPU time of `warn` on hourly readings."""
    rows = {}
    for days in (960, 9600):
        record = gnss_slope(start="2000-01-01", end=str(pd.Timestamp("2000") + (days - 1) * DAY))
        timer = timeit.Timer(partial(warn, record, "2000-12-31"), timer=time.process_time)
        rows[f"{days} days"] = {"seconds": min(timer.repeat(3, 1))}
    show("Speed", rows)


def public() -> None:
    for name, facts in warning_field.facts().items():
        show(name, {fact: {"result": str(value)} for fact, value in facts.items()})
    show("Stations that did not fail", warning_field.other_stations())


PARTS = {"simulated": simulated, "failures": failures, "speed": speed, "public": public}

if __name__ == "__main__":
    available = [name for name in PARTS if name != "public" or "SLOPECAST_DATA" in os.environ]
    for name in sys.argv[1:] or available:
        PARTS[name]()
