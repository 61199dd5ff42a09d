"""A text file's table: its encoding, its separator, and its rows."""

import csv
import io
import re

import chardet
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.io import vocabulary
from slopecast.records.io.header_rows import Rows, heading, is_data
from slopecast.records.io.table import HEAD_ROWS, Table, named_table

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]


def decoded(content: bytes) -> str:
    """A file's text, with plain line ends and without the NULs that loggers leave in it."""
    encoding = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content))
    if not encoding["encoding"]:
        raise SlopecastError("is binary, neither a text table nor a workbook")
    text = content.decode(encoding["encoding"], "replace")
    return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def first_lines(text: str) -> list[str]:
    """Enough lines to hold any header."""
    lines = text[:1_000_000].split("\n")
    return (lines[:-1] if len(text) > 1_000_000 and lines[1:] else lines)[:HEAD_ROWS]


def text_table(text: str) -> Table:
    """The table in a text, past its title lines."""
    lines = first_lines(text)
    separator = _separator(lines)
    try:
        rows, starts = _split(lines, separator)
        first, names, units = heading(rows, spaced=separator == " ")
        _check_ending(text, separator)
        body = io.BytesIO(text.encode())
        body.seek(sum(len(line.encode()) + 1 for line in lines[: starts[first]]))
        cells = _parse(body, separator, names, max(map(len, rows[first:])))
    except (csv.Error, pd.errors.ParserError) as error:
        cause = "a quote is never closed" if "EOF" in str(error) else "rows differ in length"
        raise SlopecastError(f"is cut off or not a table: {cause}") from None
    cells.index += starts[first] + 1
    return named_table(cells, names, units, head=rows)


def _separator(lines: list[str]) -> str:
    """The first mark that most of the later lines hold. Commas come last: they may be decimal."""
    later = [re.sub(r'"[^"]*"', "", line) for line in lines if re.search(r"\d", line)]
    later = ([line for line in later if not line.startswith(("#", "%"))] or later)[-20:]
    return next((mark for mark in "\t;|," if sum(mark in x for x in later) > len(later) / 2), " ")


def _split(lines: list[str], separator: str) -> tuple[Rows, list[int]]:
    """Rows, and the line on which each starts."""
    bare = [line.strip() for line in lines] if separator == " " else lines
    reader = csv.reader((line + "\n" for line in bare), delimiter=separator, skipinitialspace=True)
    rows, starts = [], [0]
    for row in reader:
        rows.append([" ".join(cell.split()) for cell in row])
        starts.append(reader.line_num)
    return rows, starts


def _check_ending(text: str, separator: str) -> None:
    """A last line with no line end, and fewer fields than those before, was cut while copying."""
    *before, last = _split(text[-20_000:].split("\n")[1:][-6:] or [""], separator)[0]
    usual = min((len(row) for row in before if is_data(row)), default=0)
    if 0 < len(last) < usual and re.match(r"[-\d]", last[0]):
        line = text.count("\n") + 1
        raise SlopecastError(f"is cut off in line {line}; export it again, or delete that line")


def _parse(body: io.BytesIO, separator: str, names: list[str], width: int) -> pd.DataFrame:
    # Only beside commas is 1.234 surely a decimal, and a time such as 2007.10 is never one.
    as_text = [
        n for n, name in enumerate(names) if separator != "," or vocabulary.role(name) == "time"
    ]
    with pd.read_csv(
        body,
        sep=r"\s+" if separator == " " else separator,
        names=range(max(width, len(names)) + 2),
        dtype=dict.fromkeys(as_text, object),
        skipinitialspace=True,
        skip_blank_lines=False,
        low_memory=False,
        chunksize=200_000,
    ) as chunks:
        return pd.concat(chunk.dropna(axis="columns", how="all") for chunk in chunks)
