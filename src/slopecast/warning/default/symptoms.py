"""The signs that a sensor has stuck, run out of travel or jumped back, and how long each lasts."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from slopecast.motion.track import Track, before
from slopecast.series.spells import spells
from slopecast.warning.default.halts import dead_stops, moves_on, shown_to_be_free
from slopecast.warning.default.limits import SIGNIFICANT_MM, STANDING_LEVEL, Limits
from slopecast.warning.default.steps import (
    CONTACT_NOISE_MM,
    COURSE_READINGS,
    STEP_SIGMAS,
    large_step_mm,
    off_course,
)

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


class Fault(NamedTuple):
    """What may have gone wrong at one reading."""

    condition: str
    what: str
    """In words."""
    end: int
    """The first good reading after it."""


class Symptoms:
    """Arrays with a value for each of a record's `entries` that cleaning did not withhold.

    `steady` is their track without its daily cycle, and `speed` is that of the ground.
    """

    def __init__(
        self, entries: pd.DataFrame, steady: Track, speed: np.ndarray, limits: Limits
    ) -> None:
        kept = entries["displacement_mm"].notna()
        self.track = track = Track.of_series(entries.loc[kept, "displacement_mm"])
        self._steady, self._steps = steady, np.r_[0, np.diff(track.mm), 0]
        self._declared = np.diff(entries["declared"].cumsum()[kept], prepend=0) > 0
        restart = entries.loc[kept, "restart"].to_numpy()

        # Cleaning withholds a fall before it calls it a restart. A declared offset is not withheld.
        self.fell = restart & ~kept.shift(fill_value=True)[kept].to_numpy()
        self.jump_mm = np.maximum(SIGNIFICANT_MM, STEP_SIGMAS * before(track.sensor_noise))
        at_once = self.fell | (track.mm - before(track.newest) < -self.jump_mm)
        self._since_peak = _sagging(track, self.jump_mm) * ~at_once
        self.jumps_back = at_once | (self._since_peak > 0)
        self._back_on_course = np.abs(off_course(track)) < large_step_mm(track)
        self.leaps = self._steps[:-1] > np.maximum(self.jump_mm, RAIL_DAYS * before(speed))

        self.stopped_from, self.strides = dead_stops(steady, restart, limits)
        if "north_mm" in entries:  # GNSS and total stations have no end stop
            self.strides[:] = 0

        self._repeated = np.r_[False, np.diff(track.mm) == 0]
        self._run_ends = dict(spells(self._repeated).tolist())
        self.stuck = _improbable_run(track, self._repeated)

    def suspects(self) -> list[int]:
        """The readings at which a fault may begin."""
        starts_to_repeat = self._repeated & ~before(self._repeated)
        suspect = self.jumps_back | self.leaps | (self.strides > 0) | starts_to_repeat
        return np.flatnonzero(suspect).tolist()

    def began(self, at: int) -> int:
        """The first bad reading of a fault that shows at `at`. A sag shows late."""
        return at - max(0, self._since_peak[at] - 1)

    def fault(self, at: int, levels: np.ndarray, very_fast: bool) -> Fault | None:
        """The fault at a suspect reading; None where it belongs to a burst of wrong readings."""
        sliding = _was_sliding(levels, self.track, self.began(at))
        if self.jumps_back[at]:
            # Late in an alarm, the course has moved on, and only a burst's end would land on it.
            long_alarm = (levels[max(0, at - COURSE_READINGS) : at] >= STANDING_LEVEL).all()
            leapt = self._steps[max(0, at - BURST_READINGS) : at] > self.jump_mm[at] / 2
            burst = not sliding or (long_alarm and leapt.any() and not leapt.all())
            if burst and self._back_on_course[at] and not self.fell[at]:
                return None
            return Fault(LOST, "The sensor jumped back", self._returns(at) or self._moves_on(at))
        if self.leaps[at]:
            what = "The readings leapt forward and stopped"
            return Fault(HALTED, what, self._moves_on(at)) if sliding else None
        free = at
        if self.strides[at]:
            free = shown_to_be_free(self._steady, at, self.strides[at], very_fast, self._declared)
        if not self._repeated[at]:
            return Fault(HALTED, "The readings stopped dead", free)
        end = self._run_ends.get(at, at)
        if abs(self._steps[end]) > self.jump_mm[at] or self._declared[at + 1 : end].any():
            end = self._moves_on(at)
        return Fault(STUCK, "The sensor stuck at one value", max(end, free))

    def _returns(self, at: int) -> int | None:
        """The reading that ends a spike or a burst of low readings, if it was no more than that."""
        course_mm = self.track.newest[self.began(at) - 1]
        back = self.track.mm[at : at + BURST_READINGS + 1] > course_mm - self.jump_mm[at] / 2
        return at + int(back.argmax()) if back.any() and not self.fell[at] else None

    def _moves_on(self, at: int) -> int:
        return moves_on(self.track, at, self.track.mm[at] + self.jump_mm[at] / 2, self._declared)


def _sagging(track: Track, jump_mm: np.ndarray) -> np.ndarray:
    """Where small falls first add up to a jump back, the readings since their peak; else 0."""
    padded = np.r_[np.full(SAG_READINGS, -np.inf), track.settled[:-1]]
    earlier = np.lib.stride_tricks.sliding_window_view(padded, SAG_READINGS)
    reached_mm = pd.Series(track.daily_median).rolling(SAG_READINGS, 1).max().to_numpy()
    sagged = track.mm < reached_mm - jump_mm
    sagged &= np.abs(track.mm - before(track.mm)) < jump_mm
    since_peak, first = np.zeros(len(track), int), sagged & ~before(sagged)
    since_peak[first] = SAG_READINGS - earlier[first].argmax(axis=1)
    return since_peak


def _was_sliding(levels: np.ndarray, track: Track, at: int) -> bool:
    """Whether the alarm before a reading rests on more than a step or a burst of wrong readings."""
    steps = np.diff(track.mm[max(0, at - RISING_STEPS - 1) : at])
    lately = levels[max(0, at - BURST_READINGS - 1) : at]
    # Wrong fixes can rise by chance, but a contact sensor makes none.
    rose = track.noise[at] <= CONTACT_NOISE_MM and (steps > 2 * track.noise[at]).all()
    return bool(rose or (lately >= STANDING_LEVEL).all())


def _improbable_run(track: Track, repeated: np.ndarray) -> np.ndarray:
    """Runs of one value that a sensor which usually scatters would all but never give by chance."""
    same = pd.Series(repeated)
    run_length = same.groupby((~same).cumsum()).cumsum()

    def share_before_run(kind: np.ndarray) -> pd.Series:
        return pd.Series((kind.cumsum() + 1) / np.arange(2, len(kind) + 2)).mask(same).ffill()

    repeats = share_before_run(repeated)
    falls = share_before_run(np.diff(track.mm, prepend=0) < 0)
    return ((falls > repeats) & (falls > 0.1) & (repeats**run_length < STUCK_CHANCE)).to_numpy()
