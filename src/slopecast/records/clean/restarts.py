"""Counters that restart and sensors that drop out, judged from the past alone.

A reading that falls to about zero, or far back up the slope, cannot be told from a spike when it
arrives, so it is withheld. If the next one is back on course, nothing else changes. If it stays,
the counter has restarted: the series carries on from where it stood, and the step is unknown.
A wrong GNSS fix looks the same until it comes back, perhaps in several jumps. The restart is then
taken back, so that the record gains nothing.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slopecast.records.repairs import Repairs

LEAST_MM = 10.0
"""On an ordinary sensor no smaller jump is a restart; a finer one has a lower floor."""
LEAST_AT_FIRST_MM = 50.0
"""The floor until ten steps have shown the noise."""
FAR = 4
"""A fall that does not end near zero must be this many times as large."""
SOON = np.timedelta64(45, "D")
SOON_READINGS = 1000
"""Within both this time and this many readings, a jump may be the return of an earlier one."""
RECOVERY_READINGS = 8
"""A wrong fix may take this many jumps to come back. A longer run of jumps is the slope's."""


def remove_restarts(known: pd.Series, declared: np.ndarray, repairs: Repairs) -> pd.Series:
    """Readings, positive down the slide, with their restarts taken out.

    The steps that are `declared` are left alone.

    >>> counter = pd.Series([0, 60, 120, 180, 0, 5, 9.0], pd.date_range("2020", periods=7))
    >>> remove_restarts(counter, np.zeros(7, bool), Repairs()).tolist()
    [0.0, 60.0, 120.0, 180.0, nan, 185.0, 189.0]
    """
    walk, steps = _Walk(known), np.abs(np.diff(known.to_numpy(), prepend=np.nan))
    for jump in np.flatnonzero((steps > walk.least) & ~declared):
        walk.judge(int(jump))
    restarts = walk.shifts != 0
    repairs.note(known.index[walk.withheld], "displacement_mm", "withheld")
    repairs.note(known.index[restarts], "displacement_mm", "restart", -walk.shifts[restarts])
    joined = known.to_numpy() + np.cumsum(walk.shifts)
    return pd.Series(np.where(walk.withheld, np.nan, joined), known.index, name=known.name)


def _least_jump(known: pd.Series) -> np.ndarray:
    """The size beyond the noise: five times the 85th percentile of recent backward steps.

    For white noise that is 7σ. Sliding only goes forward, so it does not inflate the estimate.
    """
    values = known.to_numpy()
    steps = np.diff(values, prepend=np.nan)
    backward = np.maximum(-steps, 0) * (values != 0)  # a dropout is not noise
    backward = pd.Series(backward).rolling(200, min_periods=10).quantile(0.85).to_numpy()
    moved = np.abs(steps) > 1e-6
    means = pd.Series(np.abs(steps[moved])).rolling(50, min_periods=1).mean().to_numpy()
    mean_step = np.r_[np.nan, means][np.cumsum(moved)]
    least = np.maximum(5 * backward, np.fmin(8 * mean_step, LEAST_MM))
    return np.nan_to_num(np.r_[np.nan, least[:-1]], nan=LEAST_AT_FIRST_MM)


@dataclass(frozen=True)
class _Restart:
    at: int
    size: float
    """What the counter lost."""
    pace: float
    """The movement in one step just before."""
    to_zero: bool
    """Whether it landed near zero, as a counter does, and a wrong fix does not."""


class _Walk:
    """Goes through the jumps in time order.

    Attributes
    ----------
    least
        For each reading, the detection threshold: a smaller step is no jump.
    shifts, withheld
        The result: the mm to add from each reading on, and the readings to leave missing.
    judged
        The last reading that has been decided on.
    began
        The reading with which the counter last started.
    open
        The latest restart, which a later jump may still show to have been a dropout.
    retreating
        Whether the readings are in a run of falls, which is movement and no restart.
    """

    def __init__(self, known: pd.Series) -> None:
        self.times, self.least = known.index.to_numpy(), _least_jump(known)
        self.position = known.to_numpy(copy=True)  # with the jumps judged so far smoothed away
        self.shifts, self.withheld = np.zeros(len(known)), np.zeros(len(known), bool)
        self.judged, self.began = 0, self.position[0]
        self.open: _Restart | None = None
        self.retreating = False

    def judge(self, jump: int) -> None:
        """Decide what the step up to reading `jump` is."""
        if jump <= self.judged:
            return
        falling = np.diff(self.position[max(jump - 2, 0) : jump + 1]) < 0
        self.retreating = self.retreating and bool(falling.all())
        if self.retreating:
            return
        if self.open and self._returns(self.open, jump):
            self._take_back(self.open, jump)
        elif self.open and self._may_be_recovering(self.open, jump):
            self._follow_recovery(self.open, jump)
        elif self._falls_away(jump) and not self._undoes(jump):
            self._follow(jump)

    def _take_back(self, restart: _Restart, at: int) -> None:
        self.shifts[at] = -restart.size
        self.position[restart.at : at] += restart.size
        self.open = None

    def _may_be_recovering(self, restart: _Restart, jump: int) -> bool:
        """Whether this is a forward jump, soon after a fall that may have been a wrong fix."""
        forward = (
            self.position[jump] - self.position[jump - 1] > self.least[jump] + 3 * restart.pace
        )
        return forward and restart.size > 0 and not restart.to_zero and self._soon(restart, jump)

    def _follow_recovery(self, restart: _Restart, jump: int) -> None:
        """Withhold forward jumps until they stop on the old course or short of it, or pass it."""
        position = self.position

        def beyond_old_course(n: int) -> float:
            """Zero within the noise of where the slope would be, had the fall been no restart."""
            regained = position[n] - position[restart.at] - restart.size
            slack = self.least[jump] + restart.size / 20
            crept = restart.pace * (n - restart.at) * 2
            return regained - np.clip(regained, -slack, slack + crept)

        end = jump
        while (
            end < len(position) and end < jump + RECOVERY_READINGS and beyond_old_course(end) <= 0
        ):
            if abs(position[end] - position[end - 1]) <= self.least[jump] / 2 + 3 * restart.pace:
                break
            end += 1
        self.withheld[jump:end], self.judged = True, end
        if end < len(position) and beyond_old_course(end) == 0:
            self._take_back(restart, end)
            position[jump:end] = position[end]
        elif end < len(position) and beyond_old_course(end) > 0:
            self.open = None

    def _soon(self, restart: _Restart, jump: int) -> bool:
        waited = self.times[jump] - self.times[restart.at]
        return jump - restart.at <= SOON_READINGS and waited <= SOON

    def _falls_away(self, jump: int) -> bool:
        """Beyond each of the last three readings, so that the end of a spike is no fall."""
        new, recent, least = (
            self.position[jump],
            self.position[max(jump - 3, 0) : jump],
            self.least[jump],
        )
        if new > recent[-1]:  # forward, so only a landing right on zero is suspect
            rezeroed = abs(self.began) < least / 3 or abs(new) < 0.02 * abs(recent[-1])
            return rezeroed and abs(new) < least / 3 and new - recent.max() > least
        near_zero = abs(new) < recent[-1] / 3
        return recent.min() - new > (least if near_zero else FAR * max(least, LEAST_MM / 2))

    def _undoes(self, jump: int) -> bool:
        """Whether the jump takes back a recent one, in whole or in part."""
        first = max(int(np.searchsorted(self.times, self.times[jump] - SOON)), jump - SOON_READINGS)
        steps = np.diff(self.position[first : jump + 1])
        if len(steps) < 2:
            return False
        if (np.abs(steps[:-1] + steps[-1]) < abs(steps[-1]) / 5).any():
            return True
        # A wrong fix forward is a few jumps, and its way back never passes where they began.
        jumps = steps[np.abs(steps) > self.least[jump]]
        to_zero = abs(self.position[jump]) < abs(self.position[jump - 1]) / 3
        zero_was_near = abs(self.position[first]) < self.least[jump]
        few = 0 < (jumps > 0).sum() <= RECOVERY_READINGS / 2 and steps[-1] < 0
        return (
            few
            and jumps.sum() > steps[-1] / 5
            and (not to_zero or (zero_was_near and jumps[-2] < 0))
        )

    def _follow(self, jump: int) -> None:
        """Withhold readings until they are back, or have settled at a new position."""
        position, before = self.position, self.position[jump - 1]
        steps = np.abs(np.diff(position[max(jump - 11, 0) : jump]))
        pace = steps.mean() if len(steps) else 0.0
        seldom_repeats = len(steps) > 0 and (steps > 0).mean() > 0.7  # so a repeat is a dead sensor
        size = before - position[jump]
        tolerance = self.least[jump] + 3 * pace  # the most that noise and sliding add in one step

        def on_course(n: int) -> bool:
            """Whether three quarters of the jump are undone, or a forward jump slides on."""
            slides_on = size < 0 and position[n] - position[jump] > tolerance - self.least[jump] / 2
            return slides_on or (position[n] - position[jump]) / size > 0.75

        def unsettled(n: int) -> bool:
            """Whether the sensor is stuck on one value, or still jumping about."""
            frozen = seldom_repeats and position[n] == position[jump]
            return frozen or (n < jump + 3 and abs(position[n] - position[n - 1]) > tolerance)

        end = jump + 1
        while end < len(position) and not on_course(end) and unsettled(end):
            end += 1
        self.withheld[jump:end], self.judged = True, end
        if end == len(position):
            return
        self.retreating = (
            size > 0 and (np.diff(position[jump - 1 : end + 1]) < -tolerance / 2).all()
        )
        if self.retreating:  # fall after fall is the ground going the other way, not a restart
            return
        if not on_course(end):
            self.shifts[end] = before - position[end - 1]
            to_zero = abs(position[end - 1]) < abs(before) / 3
            self.open, self.began = (
                _Restart(jump, self.shifts[end], pace, to_zero),
                position[end - 1],
            )
        position[jump:end] = position[end]

    def _returns(self, restart: _Restart, jump: int) -> bool:
        """Whether the jump gives back what the restart took: then that was a dropout."""
        position, least, lost = self.position, self.least[jump], abs(restart.size)
        given = (position[jump] - position[jump - 1]) * np.sign(restart.size)
        if given < max(0.9 * lost - least / 2, lost / 2):
            return False
        if abs(position[jump - 1] - position[jump - 2]) > least + 3 * restart.pace:
            return False  # a slope that is speeding up
        waited, large = jump - restart.at, lost > FAR * least
        frozen = np.ptp(position[restart.at : jump]) == 0
        if frozen or self._soon(restart, jump):
            return (frozen and large) or given < 1.25 * lost + least / 2 + 2 * restart.pace * waited
        return large and abs(given - lost) < 0.02 * lost + least / 2
