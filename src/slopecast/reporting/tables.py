"""Tables for readers and for spreadsheets. In both, users' text stays text."""

import math
from numbers import Integral, Real

import pandas as pd

from slopecast.evaluation.repeats import LEAST, MOST
from slopecast.reporting.text import literal
from slopecast.series import words
from slopecast.series.rounding import rounded

MISSING = "–"
RANGES = ((LEAST, MOST), ("_lower", "_upper"))
"""The endings of columns that hold a score's range over the seeds, or its interval."""
UNITS = {
    "mm_per_day2": "mm/day²",
    "mm_per_day": "mm/day",
    "mm": "mm",
    "m": "m",
    "percent": "%",
    "hours": "h",
}
WORDS = {"rmse": "RMSE", "mae": "MAE", "mape": "MAPE", "r2": "R²"}
HEADINGS = {"p_value": "p"}


def number(value: float) -> str:
    """Three significant figures, without an exponent, and never rounded up to a perfect 1.

    >>> [number(value) for value in (1234.5, 12.345, 0.012345, 0.99996, 3, float("nan"))]
    ['1,234', '12.3', '0.0123', '>0.999', '3', '–']
    """
    if pd.isna(value) or not math.isfinite(value):
        return MISSING
    if isinstance(value, Integral) or abs(value) < 1e-9:
        return f"{int(value):,}"
    if 0.9995 <= value < 1 - 1e-12:
        return ">0.999"
    return f"{value:,.{min(4, max(0, 2 - math.floor(math.log10(abs(value)))))}f}"


def ranged(middle: float, least: float, most: float) -> str:
    """A median, with the range over the seeds where that shows.

    >>> ranged(27.14, 26.2, 32.0), ranged(5.0, 5.0, 5.0)
    ('27.1 (26.2 to 32.0)', '5.00')
    """
    ends = number(least), number(most)
    return number(middle) if ends[0] == ends[1] else f"{number(middle)} ({ends[0]} to {ends[1]})"


def over_seeds(values: pd.Series) -> str:
    """`ranged` for one score's repeats."""
    return ranged(values.median(), values.min(), values.max())


def speed(mm_per_day: float) -> str:
    """A speed with a unit of time that suits its size.

    >>> speed(4.4), speed(33_436_800), speed(float("nan"))
    ('4.4 mm/day', '387 mm/s', '–')
    """
    return MISSING if pd.isna(mm_per_day) else words.speed(mm_per_day)


def size(value: float | None) -> str:
    """A movement or a speed, no more precisely than a sensor gives it. Scores take `number`.

    >>> size(-0.3), size(245.4), size(None)
    ('-0.3', '245', '–')
    """
    return MISSING if value is None or pd.isna(value) else words.number(value)


def heading(column: str) -> str:
    """A column's name for readers.

    >>> heading("smoothing_rmse_mm"), heading("Velocity (mm/day)")
    ('Smoothing RMSE (mm)', 'Velocity (mm/day)')
    """
    if column in HEADINGS:
        return HEADINGS[column]
    unit = next((unit for unit in UNITS if column.endswith(f"_{unit}")), None)
    text = " ".join(WORDS.get(word, word) for word in column.removesuffix(f"_{unit}").split("_"))
    text = text[0].upper() + text[1:] if len(text) > 1 and "-" not in text else text
    return f"{text} ({UNITS[unit]})" if unit else text


def for_readers(table: pd.DataFrame) -> tuple[pd.DataFrame, list[bool]]:
    """Every cell as plain text, with ranges beside their medians; and which columns are numbers."""
    table, columns, numeric = flat(table), {}, []
    for name, values in table.items():
        score, _, ending = name.rpartition("_")
        if score in table and any(f"_{ending}" in ends for ends in RANGES):
            continue
        columns[name] = list(map(cell, values))
        for low, high in RANGES:
            if name + low in table:
                columns[name] = list(map(ranged, values, table[name + low], table[name + high]))
        numeric.append(pd.api.types.is_numeric_dtype(values))
    return pd.DataFrame(columns), numeric


def as_markdown(table: pd.DataFrame, *, raw: tuple[str, ...] = ()) -> str:
    """A Markdown table. Columns named in `raw` already hold Markdown."""
    cells, numeric = for_readers(table)
    escaped = {name: cells[name] if name in raw else cells[name].map(literal) for name in cells}
    rows = [
        [literal(heading(name)) for name in cells],
        ["---:" if right else ":---" for right in numeric],
        *pd.DataFrame(escaped).itertuples(index=False),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def as_csv(table: pd.DataFrame) -> str:
    r"""CSV in which a spreadsheet finds no formula.

    >>> as_csv(pd.DataFrame({"site": ["=1+1"], "mm": [-2.5]}))
    "site,mm\n'=1+1,-2.5\n"
    """
    table = rounded(flat(table).rename(columns=_inert))
    text = {name: table[name].map(_inert) for name in table.select_dtypes(["object", "string"])}
    return table.assign(**text).to_csv(index=False, float_format="%.7g", lineterminator="\n")


def flat(table: pd.DataFrame) -> pd.DataFrame:
    """The table with a named index turned into columns, and every heading as text."""
    return (table.reset_index() if any(table.index.names) else table).rename(columns=str)


def cell(value: object) -> str:
    """Any value of a table as text."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Real) or pd.isna(value):
        return number(value)  # type: ignore[arg-type]
    return str(value)


def _inert(value: object) -> object:
    risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else value
