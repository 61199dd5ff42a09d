"""The time left until failure, if an acceleration goes on by Voight's law.

With dv/dt = A v^α, the speed is v ∝ (time left)^(-1/(α-1)). For α = 2 that is Fukuzono's straight
line of inverse velocity. Real slopes show α from about 1.5 to 2.5, and the time left is then from
twice to two thirds of what that line gives. So α is estimated too, and its doubt is in the range.
"""

from dataclasses import dataclass

import numpy as np

from slopecast.series.noise import scatter

BLOCKS = 24
"""An acceleration is cut into at most this many blocks of readings, whose means give its speeds."""
FEWEST_BLOCKS = 6
LEAST_RISE, AMPLE_RISE = 1.3, 8.0
"""The factor by which the speed must have risen, and that from which older readings add nothing."""
RISE_SIGMAS = 4.0
LATEST_READINGS = 4
"""A halving of the speed over these ends the acceleration, before any block shows it."""
EXPONENTS = np.linspace(1.48, 2.7, 14)
"""The values of α, each as likely beforehand. They reach past 2.5, where failure comes soonest."""
TIMES_LEFT = np.geomspace(0.004, 30, 120)
"""As shares of the span that is fitted. Each factor of ten is as likely beforehand."""
ONSETS = np.array([1, 0.85, 0.7, 0.55, 0.4])
"""The shares of that span for which the slope may have been accelerating."""
UNEVENNESS = (0.02, 0.04, 0.08, 0.16)
"""How far a real slope's speed may wander from the law, as a share of it."""
QUANTILES = (0.02, 0.5, 0.92)
"""The 90% range leaves less chance before it than after, since an early failure is the worse."""
NARROWEST_RANGE = 5.2
"""The latest time left is at least this many times the earliest, since real slopes change their
exponent as they near failure, however well their past fits one."""
WANDER_SHARE = 0.08
"""Of the span: how long a departure from the law lasts."""


@dataclass(frozen=True)
class Speeds:
    """The speeds between successive blocks of readings. Days count back from the last reading."""

    block_days: np.ndarray
    block_spread: np.ndarray
    """The mean of the times in each block, and their standard deviation."""
    log_speed: np.ndarray
    error: np.ndarray
    """The standard error of each logarithm, from the noise of the readings."""

    @property
    def days(self) -> np.ndarray:
        """The middle time of each speed."""
        return (self.block_days[1:] + self.block_days[:-1]) / 2

    def rise(self) -> tuple[float, float]:
        """The rise of a line through the logarithms from first to last, and its standard error."""
        weights = 1 / np.hypot(self.error, UNEVENNESS[0])
        share = (self.days - self.days[0]) / np.ptp(self.days)
        line, covariance = np.polyfit(share, self.log_speed, 1, w=weights, cov="unscaled")
        misfit = np.sum(((np.polyval(line, share) - self.log_speed) * weights) ** 2)
        return line[0], np.sqrt(covariance[0, 0] * max(1, misfit / (len(share) - 2)))

    def still_rising(self) -> bool:
        """False if the last quarter or twelfth has clearly gained less than the law demands."""
        roughness = scatter(self.days, self.log_speed, len(self.days))[-1]
        for parts in (4, 12):
            count = max(1, round(len(self.days) / parts))
            last, earlier = slice(-count, None), slice(-2 * count, -count)
            gained = self.log_speed[last].mean() - self.log_speed[earlier].mean()
            elapsed = (self.days[last].mean() - self.days[earlier].mean()) / np.ptp(self.days)
            doubt = 3 * max(roughness, self.error[-1], UNEVENNESS[0])
            if gained + doubt < self.rise()[0] * elapsed / 2:
                return False
        return True


def accelerating_span(days: np.ndarray, mm: np.ndarray, noise_mm: float) -> Speeds | None:
    """The shortest span in which the speed has risen amply, or else that of the clearest rise.

    None where no span shows a rise that goes on to the last reading.
    """
    best, clearest = None, RISE_SIGMAS
    counts = np.geomspace(FEWEST_BLOCKS, max(len(days), FEWEST_BLOCKS), 2 * len(days).bit_length())
    for count in np.unique(counts.round().astype(int).clip(max=len(days))):
        if not (speeds := _block_speeds(days[-count:] - days[-1], mm[-count:], noise_mm)):
            continue
        rise, error = speeds.rise()
        if rise > np.log(LEAST_RISE) and rise / error > clearest:
            best, clearest = speeds, rise / error
        if best and abs(rise) > np.log(AMPLE_RISE) + error:
            break
    if best is None or not best.still_rising():
        return None
    first = max(len(days) - LATEST_READINGS, days.searchsorted(days[-1] + best.block_days[-2]))
    expected_mm = np.exp(best.log_speed[-1]) * (days[-1] - days[first])
    halved = mm[-1] - mm[first] + 2 * RISE_SIGMAS * noise_mm < expected_mm / 2
    return None if halved else best


def days_left(speeds: Speeds) -> tuple[float, np.ndarray]:
    """The days since the onset, and the `QUANTILES` of the days left, by Bayes' rule on a grid."""
    span = -speeds.block_days[0]
    exponent, left, onset = np.meshgrid(EXPONENTS, span * TIMES_LEFT, span * ONSETS, indexing="ij")
    power = (1 / (exponent - 1))[..., None]
    at_onset = (left + onset)[..., None]

    def position_at(days: np.ndarray) -> np.ndarray:
        """By the law, after steady creep up to the onset."""
        remaining = left[..., None] - days.clip(max=0)
        accelerating = np.minimum(remaining, at_onset)
        crept = (remaining - accelerating) / at_onset**power
        return accelerating ** (1 - power) / (power - 1) - crept

    # Two points a standard deviation either side stand for a block's mean, as the curve bends.
    before, after = (position_at(speeds.block_days + x * speeds.block_spread) for x in (-1, 1))
    position = (before + after) / 2
    residuals = speeds.log_speed - np.log(np.diff(position) / np.diff(speeds.block_days))

    count, apart = len(speeds.days), np.abs(speeds.days[:, None] - speeds.days)
    neighbours = np.eye(count) - (np.eye(count, k=1) + np.eye(count, k=-1)) / 2  # share a block
    from_noise = np.outer(speeds.error, speeds.error) * neighbours
    wander = 0.7 * np.exp(-apart / (WANDER_SHARE * span)) + 0.3 * np.eye(count)
    log_likelihood = np.array(
        [_log_likelihood(residuals, from_noise + share**2 * wander) for share in UNEVENNESS]
    )
    posterior = np.exp(log_likelihood - log_likelihood.max()).sum(axis=0)
    posterior /= posterior.sum()
    by_time_left = posterior.sum(axis=(0, 2))
    below = by_time_left.cumsum() - by_time_left / 2
    quantiles = np.exp(np.interp(QUANTILES, below, np.log(span * TIMES_LEFT)))
    shortfall = max(1.0, NARROWEST_RANGE * quantiles[0] / quantiles[-1])
    quantiles *= shortfall ** np.array([-0.5, 0, 0.5])
    return float((posterior * onset).sum()), quantiles


def _block_speeds(days: np.ndarray, mm: np.ndarray, noise_mm: float) -> Speeds | None:
    """None unless every block lies clearly beyond the one before."""
    if len(days) < FEWEST_BLOCKS:
        return None
    for blocks in sorted({min(len(days), x) for x in (BLOCKS, 14, 9, FEWEST_BLOCKS)}, reverse=True):
        edges = np.linspace(0, len(days), blocks + 1).astype(int)
        sizes = np.diff(edges)
        block_days, block_mm = (np.add.reduceat(x, edges[:-1]) / sizes for x in (days, mm))
        # Much of a sensor's noise is shared by neighbouring readings, and does not average out.
        error_mm = noise_mm * np.sqrt(1 / sizes[1:] + 1 / sizes[:-1] + 0.3)
        moved = np.diff(block_mm)
        if (moved > 2 * error_mm).all():
            spread = np.sqrt((np.add.reduceat(days**2, edges[:-1]) / sizes - block_days**2).clip(0))
            return Speeds(block_days, spread, np.log(moved / np.diff(block_days)), error_mm / moved)
    return None


def _log_likelihood(residuals: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """Of normal residuals about an unknown constant, which is the law's factor A."""
    root = np.linalg.cholesky(covariance)
    whitening = np.linalg.inv(root)
    white, constant = residuals @ whitening.T, whitening.sum(axis=1)
    misfit = (white**2).sum(axis=-1) - (white @ constant) ** 2 / (constant @ constant)
    return -(misfit + np.log(constant @ constant)) / 2 - np.log(np.diag(root)).sum()
