"""Times typed as a year with a point: a decimal year, or a month as in 2009.1 to 2009.12."""

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.io.dates import STAMP


def years_and_months(numbers: pd.Series, cells: pd.Series) -> pd.Series:
    """The times of a column of such numbers, which `cells` holds as they were typed.

    >>> cells = pd.Series([2021.1, 2021.9, 2021.1, 2021.11, 2022.1])
    >>> years_and_months(cells, cells).dt.month.tolist()
    [1, 9, 10, 11, 1]
    """
    year = (numbers // 1).astype("Int64").astype(str)
    typed = cells.astype(str).str.extract(r"[.,](\d+)")[0].where(numbers.notna())
    if typed.str.len().max() > 2 or _has_no_months(typed[numbers.notna()]):
        first = pd.to_datetime(year, format="%Y", errors="coerce").astype(STAMP)
        days = numbers % 1 * (365 + first.dt.is_leap_year)
        return first + pd.to_timedelta((days * 24).round(), unit="h").astype("timedelta64[us]")
    month = pd.to_numeric(typed)
    if typed.str.startswith("0").any():  # January is 01, so a spreadsheet dropped October's zero
        month = month.mask(typed == "1", 10)
    elif not typed.eq("10").any():
        month = _with_octobers(numbers.dropna() // 1, month.dropna()).reindex(month.index)
    months = year + "-" + month.astype("Int64").astype(str)
    return pd.to_datetime(months, format="%Y-%m", errors="coerce").astype(STAMP)


def _has_no_months(typed: pd.Series) -> bool:
    """Whole years, and fractions such as .0 or .25, show that the point is a decimal one."""
    return not pd.to_numeric(typed).between(1, 12).mean() > 0.95


def _with_octobers(year: pd.Series, month: pd.Series) -> pd.Series:
    """A spreadsheet holds both January and October as .1. Their place among the rest tells."""
    others = (12 * year + month).mask(month == 1)
    steps = others.dropna().diff()
    rises, falls = (steps > 0).sum(), (steps < 0).sum()
    newest_first = falls > rises or (falls == rises and year.iloc[-1] < year.iloc[0])
    order = slice(None, None, -1 if newest_first else 1)
    year, month, others = year.iloc[order], month.iloc[order], others.iloc[order]
    before, after = others.ffill() - 12 * year, others.bfill() - 12 * year
    # `before` and `after` count from this year's January, so last December is 0.
    january = after.between(2, 9) | (before.between(-2, 0) & ~after.between(11, 12))
    october = ~january & (before.between(2, 9) | after.between(11, 12))
    doubtful = (month == 1) & ~january & ~october
    if doubtful.any():
        line = doubtful.idxmax()
        raise SlopecastError(
            f"line {line}: {year[line]:.0f}.1 may be January or October; "
            f"type the months like {year[line]:.0f}-01"
        )
    return month.mask((month == 1) & october, 10)
