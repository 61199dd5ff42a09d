"""The default warning on the public records."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from page import percent
from public import SITES, load

from slopecast import Record, read_record, warn
from slopecast.evaluation.events import EventScorer
from slopecast.series.spells import spells
from slopecast.warning.failure import acceleration
from slopecast.warning.status import present_status

CLEVELAND_SLIDES = {"2006": ("2006-02-20", "2006-03-20"), "2011": ("2011-01-01", "2011-04-05")}
"""For each slide of E2_B, a day well before it and a day in its middle."""
SURGE_MM = 90


def levels(slug: str) -> tuple[Record, pd.Series]:
    """The levels after the site's training span, or after the default one."""
    record = load(slug)
    warnings = present_status(
        record, SITES[slug].get("train_until"), as_of=record.last_time
    ).warnings
    return record, warnings["level"].astype(float)


def first(level: pd.Series, least: int, since: str | None = None) -> pd.Timestamp:
    return level.loc[since:].where(level >= least).first_valid_index()


def stable_gnss() -> dict[str, float]:
    """Each component as a station of its own, without the straight line of plate motion."""
    alarms, years, judged = 0, 0.0, []
    for path in sorted(Path(os.environ["SLOPECAST_DATA"], "stable_gnss").glob("*.mom")):
        day, mm = np.loadtxt(path, unpack=True)
        mm -= np.polyval(np.polyfit(day, mm, 1), day)
        times = pd.Timestamp("1858-11-17") + pd.to_timedelta(day, "D")
        record = read_record(pd.Series(mm, times), unit="mm", sign=1)
        level = present_status(record, as_of=record.last_time).warnings["level"].astype(float)
        alarms += len(spells(level.ffill().to_numpy() >= 1))
        years += level.count() / 365.25
        judged.append(level[record.displacement.notna()].notna().mean())
    return {"alarms": alarms, "a century": 100 * alarms / years, "share judged": np.mean(judged)}


def badui(every: int = 1) -> dict[str, float]:
    table = pd.read_csv(Path(os.environ["SLOPECAST_DATA"], "badui", "ascending.csv"))
    points = table.filter(regex=r"^D\d{8}$").iloc[::every].T
    points.index = pd.to_datetime(points.index, format="D%Y%m%d")
    found = []
    for _, point in points.items():
        record = read_record(point.rename("displacement_mm"))
        level = present_status(record, as_of=record.last_time).warnings["level"].astype(float)
        found.append(level[record.displacement.notna()])
    level = pd.concat(found)
    return {
        "points": len(found),
        "share in alarm": (level >= 1).mean(),
        "readings at level 3": (level == 3).sum(),
        "share judged": level.notna().mean(),
    }


def salmon_base() -> dict[str, float]:
    record = load("salmon-base")
    level = warn(record, "2017-06-30")["level"].astype(float)[record.displacement.notna()]
    return {"highest level": level.max(), "share judged": level.notna().mean()}


def bazimen(slug: str) -> dict[str, float]:
    record = load(slug)
    level = warn(record, record.time[11])["level"].astype(float)
    surges = level[record.displacement.diff() > SURGE_MM]
    return {
        f"months of over {SURGE_MM} mm": len(surges),
        "with an alarm": (surges >= 1).sum(),
        "share of all months in alarm": (level >= 1).mean(),
    }


def cleveland() -> dict[str, object]:
    record, level = levels("cleveland-e2b")
    facts: dict[str, object] = {}
    for year, (before, middle) in CLEVELAND_SLIDES.items():
        facts[f"first alarm of {year}"] = first(level, 1, before)
        keys = {"start": middle, "end": str(pd.Timestamp(middle) + pd.Timedelta(days=20))}
        cut = load("cleveland-e2b", **keys)
        late = warn(cut, middle)["level"].astype(float)
        facts[f"cut to start on {middle}: first alarm"] = first(late, 1)
        facts[f"cut to start on {middle}: days at level 0"] = (late == 0).sum()
    scores = EventScorer(record, level.index).tally(level).scores()
    return facts | {"false alarms": scores["false_alarms"]}


def stampa() -> dict[str, object]:
    _, level = levels("stampa-block4a")
    return {
        "first alarm": first(level, 1),
        "levels in the week to the peak of 2022-11-07": level["2022-11-01":"2022-11-07"].tolist(),
        "share of judged days at level 3": (level.dropna() == 3).mean(),
    }


def before_failure(slug: str, leads: dict[str, pd.Timedelta]) -> dict[str, object]:
    record = load(slug)
    training = SITES[slug].get("train_until", record.time[0])
    level = warn(record, training)["level"].astype(float)[record.displacement.notna()]
    failed = record.moment(SITES[slug]["failed_at"])

    def shown(time: pd.Timestamp) -> str:
        return f"{time.timestamp():,.0f} s" if record.elapsed else f"{time:%m-%d %H:%M}"

    facts: dict[str, object] = {
        "first alarm": shown(first(level, 1)),
        "first at level 3": shown(first(level, 3)),
        "level 3 without a break from": shown(level.index[np.flatnonzero(level != 3)[-1] + 1]),
    }
    for name, lead in leads.items():
        found = acceleration(record.as_of(failed - lead))
        holds = found and ("holds" if found.earliest <= failed <= found.latest else "misses")
        facts[f"range {name} before"] = found and (
            f"{shown(found.earliest)} to {shown(found.latest)}: {holds}"
        )
    return facts


def other_stations() -> dict[str, dict[str, float]]:
    """Scores by event, and how often a failure range was given: none of these slopes failed."""
    rows = {}
    for slug in SITES:
        if slug.startswith(("cleveland", "stampa", "salmon", "qili")):
            record, level = levels(slug)
            scores = EventScorer(record, level.index).tally(level).scores()
            alarmed = level.index[level >= 1]
            sample = alarmed[:: len(alarmed) // 40 + 1]
            ranges = [bool(acceleration(record.until(time))) for time in sample]
            rows[record.label] = {
                name: scores[name] for name in ("events", "share_caught", "false_alarms")
            } | {
                "share_judged": scores["share_judged"],
                "share_at_level_3": (level.dropna() == 3).mean(),
                "share_of_alarm_with_a_range": np.mean(ranges) if ranges else np.nan,
            }
    return rows


def results() -> tuple[pd.Series, pd.DataFrame]:
    """A sentence on each record, and each failure range that was given before a real failure."""
    days = {f"{n} days": pd.Timedelta(days=n) for n in (10, 7, 5, 3, 2)}
    minutes = {f"{n} min": pd.Timedelta(minutes=n) for n in (30, 20, 10, 5, 1)}
    failed = {
        "Chambon, ruptured 07-04 17:00": before_failure("chambon", days),
        "Mount Kaba-san, failed at 24,628 s": before_failure("kabasan", minutes),
    }
    gnss, insar, base, corral, rock = stable_gnss(), badui(), salmon_base(), cleveland(), stampa()
    surges, alarmed, _ = np.sum(
        [[*bazimen(f"bazimen-{x}").values()] for x in ("zg110", "zg111")], 0
    )
    firsts = " and ".join(f"{corral[f'first alarm of {year}']:%F}" for year in CLEVELAND_SLIDES)
    calm_days = sum(days for name, days in corral.items() if name.endswith("level 0"))
    week = ", ".join(f"{x:g}" for x in rock["levels in the week to the peak of 2022-11-07"])
    sentences = {
        "Stable GNSS stations": f"{gnss['a century']:.2g} alarms a century",
        f"Badui, {insar['points']:,} stable InSAR points": (
            f"{percent(insar['share in alarm'])} of readings in alarm, "
            f"{insar['readings at level 3']} at level 3"
        ),
        "Salmon Falls, off the slide": f"Never above level {base['highest level']:g}",
        "Bazimen": f"An alarm in {alarmed:g} of the {surges:g} months of over {SURGE_MM} mm",
        "TP07, moving from March 2023": f"First alarm on {first(levels('tp07')[1], 1):%F}",
        "Cleveland Corral E2_B": (
            f"Its two slides raise alarms on {firsts}; {corral['false alarms']:g} false alarms. "
            f"Cut to start in mid-slide, {calm_days} days at level 0"
        ),
        "Stampa block 4a": (
            f"Levels {week} in the week to its peak; "
            f"level 3 on {percent(rock['share of judged days at level 3'])} of all days"
        ),
    }
    ranges = []
    for name, facts in failed.items():
        sentences[name] = f"Level 3 without a break from {facts['level 3 without a break from']}"
        ranges += [(name, x.removeprefix("range "), facts[x]) for x in facts if "range" in x]
    return pd.Series(sentences), pd.DataFrame(ranges, columns=["Failure", "Asked", "Range"])
