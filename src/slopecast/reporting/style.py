"""One look for every figure: fonts, colours, titles and the time axis."""

from collections.abc import Iterable, Mapping
from io import BytesIO
from itertools import cycle

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from noto_cjk_sans_otc import FONT_PATH

from slopecast.records.record import Record
from slopecast.reporting.colours import BLUE, GREEN, GREY, INK, ORANGE, PINK, RED, SKY

COLOURS = {
    "observed": INK,
    "rain": SKY,
    "level": GREEN,
    "default": BLUE,
    "des-pso-elm": RED,
    "des-lssvm": GREEN,
    "des-cnn-gru": PINK,
    "persistence": GREY,
    "drift": SKY,
    "seasonal": ORANGE,
    "auto-ets": "#8C6D31",
    "chronos-2": "#5E3C99",
    "kmeans-resnet": RED,
    "kmeans-mlp": GREEN,
    "kmeans-lenet": PINK,
}
OWN_COLOURS = (
    "#332288",
    "#44AA99",
    "#AA4499",
    "#DDCC77",
    "#117733",
    "#CC6677",
    "#999933",
    "#882255",
)
"""For a study's own models, from Tol's muted palette."""
PROTOCOL_COLOURS = {"paper": ORANGE, "forward": BLUE}
NO_DATA_COLOUR = "#FFFFFF"

if str(FONT_PATH) not in {font.fname for font in font_manager.fontManager.ttflist}:
    font_manager.fontManager.addfont(str(FONT_PATH))
mpl.rcParams.update(
    {
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, PINK, SKY, RED]),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "date.converter": "concise",
        "figure.constrained_layout.use": True,
        "figure.dpi": 110,
        "font.family": ["DejaVu Sans", "Noto Sans CJK JP"],
        "font.size": 9,
        "grid.color": "#EBEBEB",
        "legend.frameon": False,
        "lines.linewidth": 1.3,
        "svg.hashsalt": "slopecast",  # or an SVG's ids are random
        "text.parse_math": False,  # a `$` in a user's label is a dollar
    }
)


def colours_of(
    names: Iterable[str], chosen: Mapping[str, str | None] | None = None
) -> dict[str, str]:
    """A colour for each model or method: the `chosen` one, its usual one, or the next unused.

    >>> list(colours_of(["drift", "mine", "yours"], {"yours": "#332288"}).values())
    ['#56B4E9', '#44AA99', '#332288']
    """
    known = COLOURS | {name: colour for name, colour in (chosen or {}).items() if colour}
    taken = {colour.upper() for colour in known.values()}
    spare = [colour for colour in OWN_COLOURS if colour not in taken]
    unused = cycle([*spare, *map(to_hex, mpl.color_sequences["tab20b"])])
    return {name: known.get(name) or next(unused) for name in names}


def as_file(figure: Figure, ending: str) -> bytes:
    """The figure as PNG, PDF or SVG, without the date or version that would change its bytes."""
    unstated = {
        "png": ["Software"],
        "pdf": ["Creator", "Producer", "CreationDate"],
        "svg": ["Creator", "Date"],
    }
    if layout := figure.get_layout_engine():  # or `savefig` draws it all twice
        layout.execute(figure)
        with mpl.rc_context({"figure.constrained_layout.use": False}):
            figure.set_layout_engine(None)
    content = BytesIO()
    figure.savefig(content, format=ending, metadata=dict.fromkeys(unstated[ending]))
    return content.getvalue()


def site_name(record: Record) -> str:
    """The record's label, marked where it is simulated."""
    return f"{record.label} (simulated)" if record.simulated else record.label


def panels(
    record: Record | None,
    title: str,
    rows: int = 1,
    columns: int = 1,
    *,
    height: float | None = None,
    **grid: object,
) -> tuple[Figure, list[Axes]]:
    """A page-wide figure titled with the site's name, and its axes in reading order."""
    figure = Figure(figsize=(9, height or 1.4 + 1.9 * rows))
    heading = f"{site_name(record)}: {title}" if record else title
    figure.suptitle(heading, x=0.01, ha="left", fontsize=11.5)
    return figure, list(figure.subplots(rows, columns, squeeze=False, **grid).flat)  # type: ignore[call-overload]


def clock(record: Record, times: pd.DatetimeIndex | pd.Series) -> np.ndarray:
    """Times as the x values of a plot: dates, or seconds where the record counts them."""
    times = pd.DatetimeIndex(times)
    return np.asarray((times - pd.Timestamp(0)).total_seconds() if record.elapsed else times)
