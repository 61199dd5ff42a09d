"""Who beats whom, in words. Every report takes these from the one test of significance."""

import pandas as pd

from slopecast.evaluation.significance import BEATS, CHANCE, LOSES, TOO_SHORT
from slopecast.reporting.tables import number
from slopecast.reporting.text import listed, named


def standing(subject: str, tests: pd.DataFrame) -> str:
    """How the first model fares against the others, without a full stop.

    `tests` has a row for each of those, with its `outcome` and `p_value`, and perhaps `mae_mm`.

    >>> tests = pd.DataFrame({"outcome": [BEATS, CHANCE], "p_value": [0.01, 0.4]}, ["a", "b"])
    >>> standing("ResNet", tests)
    'ResNet beats `a` (p = 0.01); it cannot be told from `b` (p = 0.4)'
    """
    tests = tests.dropna(subset="outcome")
    if (tests["outcome"] == TOO_SHORT).all():
        others = listed([named(name) for name in tests.index] or ["any other"], "or")
        return f"the test span is too short to tell {subject} from {others}, however good it is"
    clauses = []
    for outcome in (BEATS, LOSES, CHANCE):
        rivals = [_rival(*row) for row in tests[tests["outcome"] == outcome].iterrows()]
        if rivals:
            clauses.append(f"{outcome} {listed(rivals, 'or' if outcome == CHANCE else 'and')}")
    return f"{subject} {'; it '.join(clauses)}"


def forecast_standing(tests: pd.DataFrame) -> str:
    """`standing` for the table of `first_against_others`, with the errors that were tested."""
    first = f"{named(tests.index[0])} (mean absolute error {number(tests['mae_mm'].iloc[0])} mm)"
    return standing(first, tests)


def p_in_words(p_value: float) -> str:
    """A p-value to two figures.

    >>> p_in_words(0.0312), p_in_words(0.0002)
    ('p = 0.031', 'p < 0.001')
    """
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"


def _rival(name: str, test: pd.Series) -> str:
    error = f"{number(test['mae_mm'])} mm, " if "mae_mm" in test else ""
    return f"{named(name)} ({error}{p_in_words(test['p_value'])})"
