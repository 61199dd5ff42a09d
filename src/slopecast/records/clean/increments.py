"""Whether a column holds a running total, or the movement since the reading before."""

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.clean.interval import FIRST_STEPS
from slopecast.records.export import Export
from slopecast.records.site import setting

FEWEST_TO_DOUBT = 24
"""Fewer readings of a total can look like increments by chance."""
FEWEST_TO_CONTRADICT = 8
"""So many increments seldom all rise, or all fall."""


def are_increments(sensor: pd.DataFrame, export: Export) -> bool:
    """What the site says; or the header, unless it is vague or the values disagree with it.

    The values never decide. They only make the reader ask.
    """
    if export.site.increments is not None:
        return export.site.increments
    key = sensor.columns[0]
    wording, header = export.wording[key], export.keys[key]
    if wording == "total" or header == "displacement_mm":
        return False
    early = sensor[key].dropna().to_numpy()[:FIRST_STEPS]
    early = early * np.sign(early.sum())
    if wording == "either":
        doubt = "may be movement per interval or a running total"
    elif wording == "increments":
        if not _looks_like_a_total(early):
            return True
        doubt = "is headed as movement per interval, but looks like a running total"
    else:
        says_nothing = wording == "nothing" and not export.stated.get(key)
        enough = len(early) >= FEWEST_TO_DOUBT
        if not (enough and (_is_episodic(early) or (says_nothing and _is_steady(early)))):
            return False
        doubt = "looks like movement per interval, not a running total"
    raise SlopecastError(
        f"{header!r} {doubt}; say which with {setting('increments')} or --no-increments"
    )


def _looks_like_a_total(values: np.ndarray) -> bool:
    """Each value is near the one before: for independent ones the ratio below is 1.4."""
    return len(values) >= FEWEST_TO_CONTRADICT and np.diff(values).std() < 0.35 * values.std()


def _is_episodic(values: np.ndarray) -> bool:
    """Large values on one side of zero that keep falling back to it."""
    low, median, high, highest = np.quantile(values, [0.05, 0.5, 0.9, 0.95])
    skewed = values.mean() > 1.3 * median and high > 10
    one_sided = low > -0.1 * highest
    falls_back = np.abs(np.diff(values)).sum() > values.sum() / 2
    return bool(skewed and one_sided and falls_back)


def _is_steady(values: np.ndarray) -> bool:
    """Independent values whose mean is over twice its standard error: summed, they would move."""
    independent = np.diff(values).std() > values.std()
    return bool(independent and values.mean() > 2 * values.std() / np.sqrt(len(values)))
