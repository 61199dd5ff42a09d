"""Rounding away the last digits, which differ from one processor to another."""

from copy import copy
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

DECIMALS = 6
"""A nanometre, where the unit is the millimetre: far below any reading, far above any rounding."""


def rounded(value: Any, but: type | tuple[()] = ()) -> Any:
    """`value` with every float in it rounded, through frames, containers and dataclasses.

    Anything of the type `but` stays as it is.

    >>> rounded({"speeds": [0.1 + 0.2, -1e-17], "name": "toe"})
    {'speeds': [0.3, 0.0], 'name': 'toe'}
    """
    if isinstance(value, but):
        return value
    if isinstance(value, float):
        return float(rounded(np.array([value]))[0])
    if isinstance(value, np.ndarray) and value.dtype == float:
        # Zero and NaN each have a sign, which is a matter of chance too.
        return np.where(np.isnan(value), np.nan, value.round(DECIMALS) + 0.0)
    if isinstance(value, pd.Series) and value.dtype == float:
        return pd.Series(rounded(value.to_numpy()), value.index, name=value.name)
    if isinstance(value, pd.DataFrame):
        frame = value.copy()
        for name in frame.select_dtypes(float):
            frame[name] = rounded(frame[name].to_numpy())
        return frame
    if isinstance(value, dict):
        return {key: rounded(inner, but) for key, inner in value.items()}
    if isinstance(value, list):
        return [rounded(inner, but) for inner in value]
    if is_dataclass(value) and not isinstance(value, type):
        twin = copy(value)
        vars(twin).update({x.name: rounded(getattr(value, x.name), but) for x in fields(value)})
        return twin
    return value
