"""Values as words, and users' text as text."""

import re
from collections.abc import Sequence

import pandas as pd

from slopecast.records.record import Record
from slopecast.series.calendar import DAY, MONTH


def literal(text: object) -> str:
    """Escape text so that Markdown, HTML and MathJax all show it as typed.

    >>> literal("<b>|$5")
    '&lt;b&gt;&#124;<span>&#36;</span>5'
    """
    flat = " ".join(str(text).split())
    named = {"<": "&lt;", ">": "&gt;", "&": "&amp;", "$": "<span>&#36;</span>"}
    special = r"[<>&$\\`*\[\]|~#]|(?<!\w)_|_(?!\w)"
    return re.sub(special, lambda hit: named.get(hit[0], f"&#{ord(hit[0])};"), flat)


def named(model: str) -> str:
    """A model in a sentence: as code if its name is one that is typed, or else as plain words.

    >>> named("des-pso-elm"), named("no <rain>")
    ('`des-pso-elm`', '*no &lt;rain&gt;*')
    """
    return f"`{model}`" if re.fullmatch(r"[\w.:-]+", model) else f"*{literal(model)}*"


def left_out(name: str, fault: str) -> str:
    """The paragraph on a researcher's function that failed the look-ahead check."""
    return f"**Left out of every score:** `{name}` {fault}."


def when(record: Record, time: pd.Timestamp) -> str:
    """A time, as precisely as the record's interval warrants."""
    if record.elapsed:
        return f"{(time - pd.Timestamp(0)).total_seconds():,.0f} s"
    for interval, pattern in (
        (MONTH, "%Y-%m"),
        (DAY, "%Y-%m-%d"),
        (pd.Timedelta(minutes=1), "%Y-%m-%d %H:%M"),
    ):
        if record.interval >= interval:
            return time.strftime(pattern)
    return time.strftime("%Y-%m-%d %H:%M:%S")


def duration(span: pd.Timedelta) -> str:
    """A span in its largest natural unit.

    >>> duration(pd.Timedelta(hours=36)), duration(MONTH)
    ('36 hours', '1 month')
    """
    units = {"month": MONTH, "day": DAY, "hour": DAY / 24, "minute": DAY / 1440}
    for name, unit in units.items():
        if abs(span) >= 2 * unit or span == unit:
            return counted(round(span / unit, 1), name)
    return counted(round(span.total_seconds(), 1), "second")


def listed(words: Sequence[str], last_joint: str = "and") -> str:
    """Words as a list in a sentence.

    >>> listed(["a"]), listed(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    return f" {last_joint} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def counted(count: float, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "gap"), counted(1200, "gap")
    ('1 gap', '1,200 gaps')
    """
    return f"{count:,.10g} {noun}{'' if count == 1 else 's'}"
