"""A sensor that sticks, runs out of travel or jumps back. An alarm outlasts each of them."""

from functools import partial

import numpy as np
import pandas as pd

from slopecast.motion.track import Track, before
from slopecast.records.record import Record
from slopecast.series import words
from slopecast.series.calendar import DAY
from slopecast.series.spells import spells
from slopecast.warning.default.findings import Findings
from slopecast.warning.default.halts import dead_stops, moves_on, shown_to_be_free
from slopecast.warning.default.limits import Limits
from slopecast.warning.default.steps import (
    CONTACT_NOISE_MM,
    REST_DAYS,
    STEP_SIGMAS,
    large_step_mm,
    off_course,
)
from slopecast.warning.truth import LEAST_TRAVEL_MM

STANDING_LEVEL = 2
"""This level and any higher one stand while the sensor cannot be trusted."""
BURST_READINGS, RISING_STEPS = 8, 3
"""A burst of wrong readings is seldom longer than the first, or rises as many times running."""
SAG_READINGS = 24
"""A failing supply drags the readings back within this many. A slower sag shows as a dead stop."""
RAIL_DAYS = 20.0
"""A step of this many days' sliding may be a sensor's leap to full scale. Jerks come sooner."""
STUCK_CHANCE = 1e-6
"""A run of one value is a fault if this sensor would give it by chance less often than this."""
FAULTS = STUCK, LOST, HALTED = "sensor stuck", "sensor lost", "sensor may be out of travel"
"""The conditions. A sensor is lost when it has jumped back, as when its wire breaks."""
ADVICE = "Once the sensor is found sound or mended, put the time of that visit in `offsets`."


def judge_sensor(
    findings: Findings, entries: pd.DataFrame, steady: Track, speed: np.ndarray, limits: Limits
) -> None:
    """Hold level 2 or 3 through each fault, and give no level 0 on a sensor that has one.

    `entries` are the record's. For those that were not withheld, `steady` is the track without its
    daily cycle, and `speed` is that of the ground.
    """
    withheld = entries["displacement_mm"].isna()
    track = Track.of_series(entries.loc[~withheld, "displacement_mm"])
    restart = entries.loc[~withheld, "restart"].to_numpy()
    declared = np.diff(entries["declared"].cumsum()[~withheld], prepend=0) > 0
    # Cleaning withholds a fall before it calls it a restart. A declared offset is not withheld.
    fell = restart & withheld.shift(fill_value=False)[~withheld].to_numpy()
    findings.not_calm(fell, lambda _: "The sensor jumped back, and starts afresh here.", LOST)
    repeated = np.r_[False, np.diff(track.mm) == 0]
    findings.not_calm(
        _improbable_run(track, repeated),
        lambda _: "The sensor repeats one value, which it does not usually do.",
        STUCK,
    )
    jump_mm = np.maximum(LEAST_TRAVEL_MM, STEP_SIGMAS * before(track.sensor_noise))
    jumps_back = fell | (track.mm - before(track.newest) < -jump_mm)
    since_peak = _sagging(track, jump_mm) * ~jumps_back
    jumps_back |= since_peak > 0
    stopped_from, strides = dead_stops(steady, restart, limits)
    if "north_mm" in entries:  # positions come from GNSS or a total station, which have no end stop
        strides[:] = 0
    back_on_course = np.abs(off_course(track)) < large_step_mm(track)
    run_ends, steps = dict(spells(repeated).tolist()), np.r_[0, np.diff(track.mm), 0]
    railed = steps[:-1] > np.maximum(jump_mm, RAIL_DAYS * before(speed))
    suspect = jumps_back | railed | (strides > 0) | (repeated & ~before(repeated))
    covered, last_sound, last_speed = 0, 0, 0.0
    for at in np.flatnonzero(suspect).tolist():
        began = at - max(0, since_peak[at] - 1)
        # The last step before a sensor runs out of travel is cut short, and may lower the level.
        lately = slice(max(0, began - 2 * max(1, strides[at])), at)
        level = np.fmax.reduce(findings.level[lately], initial=0)
        if level < STANDING_LEVEL or (at < covered and not (jumps_back[at] or strides[at])):
            continue
        if at >= covered:  # a fault within a fault tells nothing new of the ground
            last_sound, last_speed = began - 1, speed[began - 1]
        last_speed = max(last_speed, stopped_from[at])
        very_fast = last_speed > limits.speeds[2]
        moved_on = partial(moves_on, track, at, track.mm[at] + jump_mm[at] / 2, declared)
        if jumps_back[at]:
            if back_on_course[at] and not fell[at] and not _was_sliding(findings, track, began):
                continue  # the end of a burst of wrong readings
            end, condition, what = moved_on(), LOST, "The sensor jumped back"
        elif railed[at]:
            if not _was_sliding(findings, track, at):
                continue
            end, condition, what = moved_on(), HALTED, "The readings leapt forward and stopped"
        elif strides[at] and not repeated[at]:
            end, condition = shown_to_be_free(steady, at, strides[at], very_fast, declared), HALTED
            what = "The readings stopped dead"
        else:
            end, condition, what = run_ends.get(at, at), STUCK, "The sensor stuck at one value"
            if abs(steps[end]) > jump_mm[at] or declared[at + 1 : end].any():
                end = moved_on()
            if strides[at]:
                end = max(end, shown_to_be_free(steady, at, strides[at], very_fast, declared))
        # A coarse sensor on a moving slope repeats itself too, but only until a step is due.
        unseen_mm = last_speed * (track.days[at:end] - track.days[at - 1])
        overdue = (unseen_mm > STEP_SIGMAS * track.noise[at]) | (condition != STUCK)
        moving_again = railed[at] | (track.mm[at:end] > track.mm[at] + jump_mm[at])
        overdue &= ~(moving_again & (findings.level[at:end] >= level))
        for now in range(at, end):
            if findings.level[now] >= level and not overdue[now - at]:
                continue
            findings.level[now] = np.fmax(findings.level[now], level)
            findings.condition[now] = condition if overdue[now - at] else findings.condition[at - 1]
            findings.reason[now] = (
                f"{what} {words.duration(track.days[now] - track.days[last_sound])} before this "
                f"reading, with the slope moving {words.speed(last_speed)}. Level {level:.0f} "
                f"stands until good readings come. {ADVICE}"
            )
        covered = max(covered, end)


def check_repeated_falls(findings: Findings, record: Record, taken: pd.DataFrame) -> None:
    """Give no level 0 after several restarts in a short time: they may be steps of the ground."""
    repairs = record.repairs.query("kind == 'restart' and column == 'displacement_mm'")
    lost_mm = -repairs.groupby("time")["size"].sum().reindex(taken["row"]).fillna(0.0)
    lost_mm = lost_mm.set_axis(taken.index).where(taken["restart"], 0.0)
    lately = lost_mm.rolling(REST_DAYS * DAY)
    total_mm = lately.sum().to_numpy()
    findings.not_calm(
        total_mm - lately.max().to_numpy() > LEAST_TRAVEL_MM,
        lambda at: (
            f"The readings jumped back several times within {words.duration(REST_DAYS)}, by "
            f"{words.number(total_mm[at])} mm in all. Check the sensor, and the site's `sign`."
        ),
        "moving backwards",
    )


def _sagging(track: Track, jump_mm: np.ndarray) -> np.ndarray:
    """Where small falls first add up to a jump back, the readings since their peak; else 0."""
    padded = np.r_[np.full(SAG_READINGS, -np.inf), track.settled[:-1]]
    earlier = np.lib.stride_tricks.sliding_window_view(padded, SAG_READINGS)
    sagged = track.mm < earlier.max(axis=1) - jump_mm
    sagged &= np.abs(track.mm - before(track.mm)) < jump_mm
    since_peak, first = np.zeros(len(track), int), sagged & ~before(sagged)
    since_peak[first] = SAG_READINGS - earlier[first].argmax(axis=1)
    return since_peak


def _was_sliding(findings: Findings, track: Track, at: int) -> bool:
    """Whether the alarm before a reading rests on more than a step or a burst of wrong readings."""
    steps = np.diff(track.mm[max(0, at - RISING_STEPS - 1) : at])
    levels = findings.level[max(0, at - BURST_READINGS - 1) : at]
    # Wrong fixes can rise by chance, but a contact sensor makes none.
    rose = track.noise[at] <= CONTACT_NOISE_MM and (steps > 2 * track.noise[at]).all()
    return bool(rose or (levels >= STANDING_LEVEL).all())


def _improbable_run(track: Track, repeated: np.ndarray) -> np.ndarray:
    """Runs of one value that a sensor which usually scatters would all but never give by chance."""
    same = pd.Series(repeated)
    run_length = same.groupby((~same).cumsum()).cumsum()

    def share_before_run(kind: np.ndarray) -> pd.Series:
        return pd.Series((kind.cumsum() + 1) / np.arange(2, len(kind) + 2)).mask(same).ffill()

    repeats = share_before_run(repeated)
    falls = share_before_run(np.diff(track.mm, prepend=0) < 0)
    return ((falls > repeats) & (falls > 0.1) & (repeats**run_length < STUCK_CHANCE)).to_numpy()
