"""Print the tables of docs/warning.md: the default method on simulated and public records.

    SLOPECAST_DATA=FOLDER uv run python benchmarks/warning_skill.py

Without SLOPECAST_DATA it prints the simulated tables alone.
"""

import os
from collections.abc import Iterable

import pandas as pd
from faults import KINDS, with_fault
from public import SITES, load

from slopecast.datasets.stand_ins import gnss_slope
from slopecast.records.record import Record
from slopecast.warning.default.chance import calibration, chance_cases, chance_scores
from slopecast.warning.events import EventScorer, Tally
from slopecast.warning.failure import acceleration
from slopecast.warning.methods import RULES
from slopecast.warning.rival import as_quick, threshold_trials
from slopecast.warning.status import present_status
from slopecast.warning.truth import EVENT_MM_PER_DAY
from slopecast.warning.warn import warn

HELD_OUT_SEED = 2000
"""The method was developed on seeds below this one."""
NOISES_MM, MISSING = (0.5, 1.0, 2.0, 3.0, 4.0), (0.02, 0.05, 0.2)
TRAIN_UNTIL = "2020-12-31 23:00"
KABASAN_FAILED_S = 24_628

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


def public() -> None:
    def run(slug: str) -> Run:
        record = load(slug)
        return record, warn(record, SITES[slug]["train_until"])

    def first(level: pd.Series, least: int, since: str | None = None) -> pd.Timestamp:
        return level.loc[since:].where(level >= least).first_valid_index()

    base = load("salmon-base")
    show("Salmon Falls BASE", {"BASE": calm([(base, warn(base, "2017-06-30"))])})
    cleveland, stampa, kabasan = map(run, ("cleveland-e2b", "stampa-block4a", "kabasan"))
    corral, block, slide = (warnings["level"] for _, warnings in (cleveland, stampa, kabasan))
    facts = {
        "Cleveland: first alarm from 2006-02-20": first(corral, 1, "2006-02-20"),
        "Cleveland: first alarm of 2011": first(corral, 1, "2011"),
        "Cleveland: false alarms": pooled([cleveland])["false_alarms"],
        "Stampa: first alarm": first(block, 1),
        "Stampa: lowest level, 2022-10-31 to 11-07": block["2022-10-31":"2022-11-07"].min(),
        "Stampa: share of judged days at level 3": round((block == 3).mean(), 3),
        "Kaba-san: first alarm (s)": first(slide, 1).timestamp(),
        "Kaba-san: last time under level 3 (s)": slide.index[slide < 3][-1].timestamp(),
    }
    show("Public records", {fact: {"result": str(value)} for fact, value in facts.items()})
    ranges = {}
    for minutes in (30, 20, 10, 5, 1):
        found = acceleration(kabasan[0].until(KABASAN_FAILED_S - 60 * minutes))
        times = vars(found) if found else {"onset": None}
        ranges[minutes] = {
            name: time and f"{time.timestamp():.0f} s" for name, time in times.items()
        }
    show("Kaba-san: failure range by minutes before", ranges)
    others = (present_status(load(slug)) for slug in SITES if "train_until" not in SITES[slug])
    show("Other stations", {s.record.label: pooled([(s.record, s.warnings)]) for s in others})


if __name__ == "__main__":
    simulated()
    if "SLOPECAST_DATA" in os.environ:
        public()
