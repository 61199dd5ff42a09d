"""Tables for a manuscript. Users' text stays text."""

import pandas as pd

from slopecast.reporting.tables import for_readers, heading

ESCAPES = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # after a row's end, these would be its options
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "²": r"\textsuperscript{2}",
    "–": "--",
}


def as_latex(table: pd.DataFrame) -> str:
    r"""A `tabular` for `\input`, with the rules of the booktabs package."""
    cells, numeric = for_readers(table)
    lines = [
        rf"\begin{{tabular}}{{{''.join('r' if right else 'l' for right in numeric)}}}",
        r"\toprule",
        _row([heading(name) for name in cells]),
        r"\midrule",
        *map(_row, cells.to_numpy().tolist()),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _row(texts: list[str]) -> str:
    escaped = (" ".join(text.split()).translate(str.maketrans(ESCAPES)) for text in texts)
    return " & ".join(escaped) + r" \\"
