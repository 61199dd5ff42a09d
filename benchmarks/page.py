"""Writes a benchmark's table into the results page, and into the README if it stands there too."""

import re
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[1]
PAGES = (ROOT / "docs" / "results.md", ROOT / "README.md")


def publish(name: str, table: pd.DataFrame, index: bool = True) -> None:
    """Print the table, and put it between `<!-- name -->` and `<!-- end -->`."""
    shown = (table.reset_index() if index else table).map(_cell)
    rows = [[str(x) for x in shown.columns], ["---"] * shown.shape[1], *shown.to_numpy()]
    text = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    print(f"\n## {name}\n\n{text}", flush=True)
    place = re.compile(rf"(?<=<!-- {re.escape(name)} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    if not place.search(PAGES[0].read_text("utf-8")):
        raise SystemExit(f"{PAGES[0].name} has no place for the table {name!r}")
    for page in PAGES:
        written = place.sub(lambda _: f"\n{text}\n", page.read_text("utf-8"), count=1)
        page.write_text(written, "utf-8")


def percent(share: float) -> str:
    """To two significant figures, or three near 100%."""
    if pd.isna(share):
        return ""
    return f"{share:.1%}" if 0.99 < share < 1 else f"{float(f'{100 * share:.2g}'):g}%"


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        decimals = 0 if value % 1 == 0 or abs(value) >= 100 else 1 if abs(value) >= 10 else 2
        return f"{value:,.{decimals + (0 < abs(value) < 0.1)}f}"
    return str(value)
