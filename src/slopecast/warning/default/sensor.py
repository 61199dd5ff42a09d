"""An alarm outlasts a fault of its sensor, and a sensor at fault never shows calm."""

import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.series import words
from slopecast.series.calendar import DAY
from slopecast.warning.default.findings import Findings
from slopecast.warning.default.limits import SIGNIFICANT_MM, STANDING_LEVEL, Limits
from slopecast.warning.default.steps import REST_DAYS, STEP_SIGMAS
from slopecast.warning.default.symptoms import LOST, STUCK, Fault, Symptoms

ADVICE = "Once the sensor is found sound or mended, put the time of that visit in `offsets`."


def judge_sensor(findings: Findings, symptoms: Symptoms, speed: np.ndarray, limits: Limits) -> None:
    """Hold level 2 or 3 through each fault, and give no level 0 on a sensor that has one."""
    afresh = "The sensor jumped back, and starts afresh here."
    repeats = "The sensor repeats one value, which it does not usually do."
    findings.not_calm(symptoms.fell, lambda _: afresh, LOST)
    findings.not_calm(symptoms.stuck, lambda _: repeats, STUCK)
    held_until, last_sound, last_speed = 0, 0, 0.0
    for at in symptoms.suspects():
        began, stride = symptoms.began(at), symptoms.strides[at]
        # The last step before a sensor runs out of travel is cut short, and may lower the level.
        level = np.fmax.reduce(findings.level[max(0, began - 2 * max(1, stride)) : at], initial=0)
        if level < STANDING_LEVEL or (at < held_until and not (symptoms.jumps_back[at] or stride)):
            continue
        if at >= held_until:  # a fault within a fault tells nothing new of the ground
            last_sound, last_speed = began - 1, speed[began - 1]
        last_speed = max(last_speed, symptoms.stopped_from[at])
        if fault := symptoms.fault(at, findings.level, very_fast=last_speed > limits.speeds[2]):
            _hold(findings, symptoms, fault, at, level, last_sound, last_speed)
            held_until = max(held_until, fault.end)


def _hold(
    findings: Findings,
    symptoms: Symptoms,
    fault: Fault,
    at: int,
    level: float,
    last_sound: int,
    last_speed: float,
) -> None:
    """Keep `level` from `at` to the fault's end, naming the fault wherever it shows."""
    track, during = symptoms.track, slice(at, fault.end)
    # A coarse sensor on a moving slope repeats itself too, but only until a step is due.
    unseen_mm = last_speed * (track.days[during] - track.days[at - 1])
    shows = (unseen_mm > STEP_SIGMAS * track.noise[at]) | (fault.condition != STUCK)
    moving_again = symptoms.leaps[at] | (track.mm[during] > track.mm[at] + symptoms.jump_mm[at])
    high_enough = findings.level[during] >= level
    shows &= ~(moving_again & high_enough)
    for now in at + np.flatnonzero(shows | ~high_enough):
        findings.level[now] = np.fmax(findings.level[now], level)
        findings.condition[now] = fault.condition if shows[now - at] else findings.condition[at - 1]
        findings.reason[now] = (
            f"{fault.what} {words.duration(track.days[now] - track.days[last_sound])} before this "
            f"reading, with the slope moving {words.speed(last_speed)}. Level {level:.0f} "
            f"stands until good readings come. {ADVICE}"
        )


def check_repeated_falls(findings: Findings, record: Record, taken: pd.DataFrame) -> None:
    """Give no level 0 after several restarts in a short time: they may be steps of the ground."""
    repairs = record.repairs.query("kind == 'restart' and column == 'displacement_mm'")
    lost_mm = -repairs.groupby("time")["size"].sum().reindex(taken["row"]).fillna(0.0)
    lost_mm = lost_mm.set_axis(taken.index).where(taken["restart"], 0.0)
    lately = lost_mm.rolling(REST_DAYS * DAY)
    total_mm = lately.sum().to_numpy()
    findings.not_calm(
        total_mm - lately.max().to_numpy() > SIGNIFICANT_MM,
        lambda at: (
            f"The readings jumped back several times within {words.duration(REST_DAYS)}, by "
            f"{words.number(total_mm[at])} mm in all. Check the sensor, and the site's `sign`."
        ),
        "moving backwards",
    )
