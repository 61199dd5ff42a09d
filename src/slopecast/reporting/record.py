"""Figures, tables and sentences of the record stage. None of them lists readings."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from slopecast.records import overview
from slopecast.records.record import Record
from slopecast.reporting.colours import BLUE, GREY, INK, ORANGE, RED
from slopecast.reporting.style import COLOURS, clock, panels, site_name
from slopecast.reporting.tables import number
from slopecast.reporting.text import counted, duration, literal, when
from slopecast.series.calendar import DAY
from slopecast.series.noise import overall_noise

QUANTITIES = {
    "displacement_mm": "displacement",
    "rain_mm": "rain",
    "level_m": "level",
    "time": "time",
}
MOST_MARKS = 2000
"""Marks in one row of a figure; more than a page can tell apart."""


def readings_figure(record: Record) -> Figure:
    """Displacement with its gaps shaded, above rain and level where the site has them."""
    columns = list(record.readings)
    figure, axes = panels(record, "the record", len(columns), sharex=True)
    for column, axis in zip(columns, axes, strict=True):
        if column == "rain_mm":
            _rain(axis, record)
        elif column == "level_m":
            _line(axis, record, column, COLOURS["level"], "Level (m)")
        else:
            _line(axis, record, column, INK, "Displacement (mm)")
            _shade_missing(axis, record, record.displacement)
    _name_time(axes[-1], record)
    return figure


def _line(axis: Axes, record: Record, column: str, colour: str, label: str) -> None:
    """A line that breaks at gaps, with a dot for each reading that it could not show."""
    values = record.readings[column]
    dots = values.notna() & (
        (len(values) <= 200) | (values.shift().isna() & values.shift(-1).isna())
    )
    axis.plot(clock(record, values.index), values, color=colour, linewidth=1)
    axis.plot(clock(record, values.index[dots]), values[dots], ".", color=colour, markersize=3)
    axis.set_ylabel(label)


def _rain(axis: Axes, record: Record) -> None:
    rain, every = record.readings["rain_mm"], record.rain_interval or record.interval
    _shade_missing(axis, record, rain)
    if every < DAY and record.time[-1] - record.time[0] > 60 * DAY:
        rain, every = rain.resample("D").sum(min_count=1), DAY
    wet = rain[rain > 0]
    width = float(np.clip(400 / len(rain), 0.7, 6))
    axis.vlines(clock(record, wet.index), 0, wet, color=COLOURS["rain"], linewidth=width)
    axis.set(ylabel=f"Rain (mm per {duration(every).removeprefix('1 ')})", ylim=(0, None))


def _shade_missing(axis: Axes, record: Record, values: pd.Series) -> None:
    """Grey in proportion to the share of rows that are missing."""
    size = -(-len(values) // MOST_MARKS)
    share = values.isna().groupby(np.arange(len(values)) // size).mean()
    edges = record.time[::size].append(record.time[-1:] + record.interval) - record.interval / 2
    x = clock(record, edges)
    spans = [(x[n], x[n + 1] - x[n]) for n in np.flatnonzero(share)]
    if spans:
        shades = [(GREY, 0.3 * part) for part in share[share > 0]]
        axis.broken_barh(
            spans,
            (0, 1),
            transform=axis.get_xaxis_transform(),
            facecolors=shades,
            antialiased=False,
        )


def _name_time(axis: Axes, record: Record) -> None:
    axis.set_xlabel("Elapsed time (s)" if record.elapsed else "Date")


def repairs_figure(record: Record) -> Figure:
    """Displacement with its spikes and unknown steps, above a row of marks for each repair."""
    kinds = list(record.repairs.groupby(["column", "kind"]))
    heights = [2.4, 0.3 + 0.22 * len(kinds)]
    figure, (top, strip) = panels(
        record, "repairs", 2, height=1 + sum(heights), sharex=True, height_ratios=heights
    )
    _line(top, record, "displacement_mm", INK, "Displacement (mm)")
    marks = (("spike", record.spikes, "x", RED), ("unknown step", record.breaks, "v", BLUE))
    for label, flags, marker, colour in marks:
        if len(flagged := record.displacement[flags]):
            top.plot(
                clock(record, flagged.index),
                flagged,
                marker,
                color=colour,
                label=label,
                markersize=5,
            )
            top.legend(loc="upper left")
    grain = max((record.time[-1] - record.time[0]) / MOST_MARKS, pd.Timedelta(1, "ms"))
    for row, (_, repairs) in enumerate(kinds):
        times = repairs["time"][~((repairs["time"] - record.time[0]) // grain).duplicated()]
        strip.plot(clock(record, times), np.full(len(times), row), "|", color=INK)
    labels = [f"{QUANTITIES[column]}: {kind} ({len(rows):,})" for (column, kind), rows in kinds]
    strip.set_yticks(range(len(kinds)), labels)
    strip.set_ylim(max(len(kinds), 1) - 0.5, -0.5)
    if not kinds:
        strip.text(0.5, 0.5, "No repairs", ha="center", va="center", transform=strip.transAxes)
    _name_time(strip, record)
    return figure


def has_seasons(record: Record) -> bool:
    """Whether the record has dates, and movement that can be dated over a quarter of a year."""
    return not record.elapsed and overview.annual_movement(record)["covered"].sum() >= 0.25


def annual_figure(record: Record) -> Figure:
    """Each year's movement beside that of its June and July. Hatching marks a part of a year."""
    years = overview.annual_movement(record)
    figure, (axis,) = panels(record, "movement by year")
    partial = years["covered"] < overview.YEAR_COVERED
    for label, chosen, hatch in (
        ("whole year", ~partial, ""),
        ("part of the year", partial, "////"),
    ):
        if chosen.any():
            moved = years["movement_mm"][chosen]
            axis.bar(
                moved.index - 0.2,
                moved,
                0.4,
                color=BLUE,
                hatch=hatch,
                edgecolor="white",
                label=label,
            )
    axis.bar(years.index + 0.2, years["june_july_mm"], 0.4, color=ORANGE, label="June and July")
    axis.set_xticks(years.index[:: len(years) // 18 + 1])
    axis.set(xlabel="Year", ylabel="Movement (mm)", xlim=(years.index[0] - 1, years.index[-1] + 1))
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def coverage_table(record: Record) -> pd.DataFrame:
    """How much of the grid each quantity fills."""
    counts = record.readings.count()
    return pd.DataFrame(
        {
            "quantity": counts.index.map(QUANTITIES),
            "rows measured": counts.to_numpy(),
            "rows missing": len(record.time) - counts.to_numpy(),
            "measured (%)": 100 * counts.to_numpy() / len(record.time),
        }
    )


def gaps_table(record: Record) -> pd.DataFrame:
    """The five longest gaps in displacement."""
    gaps = overview.gaps(record).nlargest(5, "rows")
    rows = [
        (when(record, first), when(record, last), duration(count * record.interval))
        for first, last, count in gaps.itertuples(index=False)
    ]
    return pd.DataFrame(rows, columns=["from", "to", "length"])


def repairs_table(record: Record) -> pd.DataFrame:
    """How often each repair was made."""
    counts = overview.repair_counts(record)
    return counts.assign(column=counts["column"].map(QUANTITIES)).rename(
        columns={"column": "quantity"}
    )


def annual_table(record: Record) -> pd.DataFrame:
    """Movement by year. A share is given for whole years that moved well beyond the noise."""
    years = overview.annual_movement(record)
    table = {
        "year": years.index.astype(str),
        "covered (%)": 100 * years["covered"],
        "movement (mm)": years["movement_mm"],
        "June and July (%)": 100 * years["june_july_share"],
    }
    rain = {"rain (mm)": years["rain_mm"]} if "rain_mm" in years else {}
    return pd.DataFrame(table | rain).reset_index(drop=True)


def opening_sentences(record: Record) -> str:
    """The record's span, interval, movement and noise, in Markdown."""
    known = record.displacement.dropna()
    moved, sigma = overview.net_movement(record), overall_noise(known)
    text = (
        f"**{literal(site_name(record))}** has {counted(len(known), 'reading')} from "
        f"{when(record, known.index[0])} to {when(record, known.index[-1])}, on a grid of "
        f"{duration(record.interval)}. The net movement is {number(moved)} mm."
    )
    if len(known) >= 10:
        text += f" A reading scatters by about {number(sigma)} mm."
    if overview.moves_backwards(record):
        text += " **That is against the sliding direction: check `sign` or `azimuth`.**"
    return text


def season_sentence(record: Record) -> str:
    """How much of the movement falls in June and July."""
    if not has_seasons(record):
        return "The record is too short, or has no calendar dates, to be divided into years."
    share = overview.june_july_share(record)
    if np.isnan(share):
        return "No whole year moved clearly beyond the noise, so June and July get no share."
    return (
        f"Over the whole years, {share:.0%} of the movement falls in June and July. "
        "Steady creep would put 17% there."
    )


def scores(record: Record) -> dict[str, float]:
    """The stage's metrics."""
    return {
        "readings": record.displacement.count(),
        "missing_percent": 100 * record.displacement.isna().mean(),
        "repairs": len(record.repairs),
        "movement_mm": overview.net_movement(record),
        "june_july_percent": 100 * overview.june_july_share(record)
        if has_seasons(record)
        else np.nan,
    }
