"""Tables for readers and for spreadsheets. In both, users' text stays text."""

import math
from numbers import Integral, Real

import pandas as pd

from slopecast.reporting.text import literal

MISSING = "–"
UNITS = {
    "mm_per_day2": "mm/day²",
    "mm_per_day": "mm/day",
    "mm": "mm",
    "m": "m",
    "percent": "%",
    "hours": "h",
}
WORDS = {"rmse": "RMSE", "mae": "MAE", "mape": "MAPE", "r2": "R²"}


def number(value: float) -> str:
    """Three significant figures, without an exponent, and never rounded up to a perfect 1.

    >>> [number(value) for value in (1234.5, 12.345, 0.012345, 0.99996, 3, float("nan"))]
    ['1,234', '12.3', '0.0123', '>0.999', '3', '–']
    """
    if pd.isna(value) or not math.isfinite(value):
        return MISSING
    if isinstance(value, Integral) or value == 0:
        return f"{int(value):,}"
    if 0.9995 <= value < 1 - 1e-12:
        return ">0.999"
    return f"{value:,.{min(4, max(0, 2 - math.floor(math.log10(abs(value)))))}f}"


def heading(column: str) -> str:
    """A column's name for readers.

    >>> heading("smoothing_rmse_mm"), heading("Velocity (mm/day)")
    ('Smoothing RMSE (mm)', 'Velocity (mm/day)')
    """
    unit = next((unit for unit in UNITS if column.endswith(f"_{unit}")), None)
    words = " ".join(WORDS.get(word, word) for word in column.removesuffix(f"_{unit}").split("_"))
    words = words[0].upper() + words[1:] if len(words) > 1 and "-" not in words else words
    return f"{words} ({UNITS[unit]})" if unit else words


def as_markdown(table: pd.DataFrame, *, raw: tuple[str, ...] = ()) -> str:
    """A Markdown table. Columns named in `raw` already hold Markdown."""
    table = flat(table)
    numeric = [pd.api.types.is_numeric_dtype(kind) for kind in table.dtypes]
    rows = [
        [literal(heading(name)) for name in table.columns],
        ["---:" if right else ":---" for right in numeric],
        *(
            [value if name in raw else _cell(value) for name, value in zip(table, row, strict=True)]
            for row in table.itertuples(index=False)
        ),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def as_csv(table: pd.DataFrame) -> str:
    r"""CSV in which a spreadsheet finds no formula.

    >>> as_csv(pd.DataFrame({"site": ["=1+1"], "mm": [-2.5]}))
    "site,mm\n'=1+1,-2.5\n"
    """
    table = flat(table).rename(columns=_inert)
    text = {name: table[name].map(_inert) for name in table.select_dtypes(["object", "string"])}
    return table.assign(**text).to_csv(index=False, float_format="%.7g", lineterminator="\n")


def flat(table: pd.DataFrame) -> pd.DataFrame:
    """The table with a named index turned into columns, and every heading as text."""
    return (table.reset_index() if any(table.index.names) else table).rename(columns=str)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Real) or pd.isna(value):
        return literal(number(value))  # type: ignore[arg-type]
    return literal(value)


def _inert(value: object) -> object:
    risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else value
