"""Plain checks that withhold level 0, whatever the network says, unless the readings show calm."""

import numpy as np
import pandas as pd

from slopecast.motion.track import FEWEST_READINGS, Track, before
from slopecast.motion.velocity import Velocity
from slopecast.series.noise import scatter
from slopecast.series.words import duration, number
from slopecast.series.words import speed as speed_in_words
from slopecast.warning.default.findings import Findings, moved
from slopecast.warning.default.limits import RESOLVED_SIGMAS, SLOWEST_LIMIT, Limits
from slopecast.warning.default.steps import NOTICED_MM

CLEARLY = 1.5
"""A velocity this many times level 1's limit is clearly above it."""
NET_SIGMAS = 6.0
NET_DAYS, NET_READINGS = 2.0, 7
"""Net movement is taken over the longer of these, and over the last step between surveys."""
SURVEY_NET_DAYS = 10.0
NOISE_GROWTH = 5.0
"""Readings that scatter this many times as much as usual come from a sensor in trouble."""
USUAL_READINGS = 600
"""The usual scatter is that of these many, so a lasting change is accepted in time."""
RECENT_READINGS = 36
ONE_SIDED_SHARE = 0.7
"""Of the recent steps. Noise gives as many each way, and this share once in 20,000 times."""
SAWTOOTH_SHARE = 0.3
"""Readings wrap if their mean step is under this share of their median one: drops undo the rest."""
LEAST_WRAPPING_STEP_MM = 0.3


def net_movement(track: Track) -> Velocity:
    """From a reading about two days or a week back to the newest, with the noise of that."""
    now = np.arange(len(track))
    days = np.maximum(NET_DAYS, np.minimum(NET_READINGS * track.spacing, SURVEY_NET_DAYS))
    start = (track.days.searchsorted(track.days - days, "right") - 1).clip(0, (now - 1).clip(0))
    elapsed = np.maximum(track.days - track.days[start], track.waits)
    return Velocity(track.newest - track.settled[start], elapsed, np.sqrt(2) * track.sensor_noise)


def clearly_above(net: Velocity, limit: float, sign: int = 1) -> np.ndarray:
    """Where the net movement exceeds a limit by more than noise or temperature could add."""
    margin = np.maximum(NET_SIGMAS * net.error_mm, NOTICED_MM)
    return sign * net.moved_mm > limit * net.days + margin


def check_calm(
    findings: Findings, track: Track, velocity: Velocity, chance: np.ndarray, limits: Limits
) -> None:
    """Withhold level 0 wherever the readings down the slide do not show calm."""
    limit, net, speed = limits.speeds[0], net_movement(track), velocity.mm_per_day
    against = limits.sentence(0)
    findings.not_calm(
        np.arange(len(track)) < FEWEST_READINGS - 1,
        lambda _: f"It takes {FEWEST_READINGS} readings to tell movement from noise.",
        "too few readings",
    )
    findings.not_calm(
        clearly_above(net, limit), lambda at: f"{moved(net, at)} {against}", "recent movement"
    )
    advice = "Check the sensor, and the site's `sign` or `azimuth`."
    uphill_limit = min(limit, SLOWEST_LIMIT)  # no creep uphill is usual
    retreating = -speed > np.maximum(CLEARLY * uphill_limit, RESOLVED_SIGMAS * velocity.error)
    for source, doubted in ((net, clearly_above(net, uphill_limit, -1)), (velocity, retreating)):
        findings.not_calm(
            doubted,
            lambda at, source=source: f"{moved(source, at, 'uphill')} {advice}",  # type: ignore[misc]
            "moving backwards",
        )
    _check_scatter(findings, track, limit)

    def unresolved(at: int) -> str:
        return (
            f"Over {duration(velocity.days[at])}, this sensor cannot show a speed under "
            f"{speed_in_words(RESOLVED_SIGMAS * velocity.error[at])}. {against}"
        )

    findings.not_calm(2 * velocity.error > limits.speeds[1], unresolved, "too noisy")
    findings.not_calm(
        (chance >= 0.5) | (np.abs(speed) > (1 if limits.official else CLEARLY) * limit),
        lambda at: f"{moved(velocity, at)} That may be noise. {against}",
        "possible movement",
    )


def check_official_limit(findings: Findings, finest_error: np.ndarray, limits: Limits) -> None:
    """Say where level 1's threshold is under what the sensor can show, and give no level 0."""
    finest_speed = RESOLVED_SIGMAS * finest_error
    too_low = finest_speed > limits.speeds[0]
    for at in np.flatnonzero(too_low & (findings.condition != "too few readings")):
        findings.reason[at] += (
            f" The limit for level 1 is too low for this sensor's noise, which hides any speed "
            f"under {speed_in_words(finest_speed[at])}."
        )
    unshown = too_low & ((findings.level == 0) | (findings.condition == "possible movement"))
    findings.level[unshown], findings.condition[unshown] = np.nan, "limit too low for the noise"


def _check_scatter(findings: Findings, track: Track, limit: float) -> None:
    """Doubt a sensor that scatters more than usual, or wraps round as a radar's phase does."""
    steps = pd.Series(np.diff(track.mm, prepend=0))
    recent = steps.rolling(RECENT_READINGS)
    one_sided = np.sign(steps).rolling(RECENT_READINGS).mean().abs() > 2 * ONE_SIDED_SHARE - 1
    typical = recent.median()
    sawtooth = one_sided & (recent.mean() / typical < SAWTOOTH_SHARE)
    beyond = typical.abs() > np.maximum(limit * track.spacing, LEAST_WRAPPING_STEP_MM)
    findings.not_calm(
        (sawtooth & beyond).rolling(RECENT_READINGS, 1).max().to_numpy() > 0,
        lambda _: "The readings climb and drop back again and again, as a phase that wraps does.",
        "sensor wrapping",
    )
    lately = track.recent_noise
    usual = np.fmax(scatter(track.days, track.mm, USUAL_READINGS), track.resolution / 2)
    usual = before(usual, RECENT_READINGS // 3)
    findings.not_calm(
        (lately > NOISE_GROWTH * usual) & (lately > NOTICED_MM / 4),
        lambda at: (
            f"The latest readings scatter by {number(lately[at])} mm, against a usual "
            f"{number(usual[at])} mm."
        ),
        "too noisy",
    )
