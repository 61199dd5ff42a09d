"""Scores from repeats with different seeds: their median and their range."""

from collections.abc import Sequence

import pandas as pd

REPEAT = "repeat"
LEAST, MOST = "_least", "_most"
"""The endings of the columns that hold a score's range."""


def by_repeat(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """One table for each seed as a single table, whose last index level counts the repeats."""
    numbered = [table.assign(**{REPEAT: count}) for count, table in enumerate(tables)]
    return pd.concat(numbered).set_index(REPEAT, append=True)


def median(scores: pd.DataFrame | pd.Series) -> pd.DataFrame | pd.Series:
    """The median over the repeats, with the rows in their first order."""
    return _grouped(scores).median()


def median_and_range(scores: pd.DataFrame) -> pd.DataFrame:
    """Each score's median, followed by its least and most wherever a seed changed it.

    >>> runs = [pd.DataFrame({"rmse": [x], "count": [9]}).rename_axis("model") for x in (1, 2, 6)]
    >>> median_and_range(by_repeat(runs)).iloc[0].to_dict()
    {'rmse': 2, 'rmse_least': 1, 'rmse_most': 6, 'count': 9}
    """
    columns = {}
    for name, values in scores.items():
        repeats = _grouped(values)
        middle, least, most = repeats.median(), repeats.min(), repeats.max()
        whole = pd.api.types.is_integer_dtype(values) and (middle.dropna() % 1 == 0).all()
        columns[name] = middle.astype(values.dtype) if whole else middle
        if (least < most).any():
            columns |= {f"{name}{LEAST}": least, f"{name}{MOST}": most}
    return pd.DataFrame(columns)


def _grouped(scores: pd.DataFrame | pd.Series) -> pd.api.typing.DataFrameGroupBy:
    return scores.groupby([name for name in scores.index.names if name != REPEAT], sort=False)
