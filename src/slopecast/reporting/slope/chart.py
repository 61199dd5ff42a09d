"""A time chart for a page: marks in SVG that stretch to its width, and labels that stay legible.

A picture from matplotlib would shrink its lettering on a phone, and take a second to draw.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from slopecast.series.calendar import DAY, HOUR

MOST_POINTS = 600
"""In one line. Beyond that, each stretch is drawn by its lowest and its highest value."""
TIME_STEPS = {
    "10min": ("%H:%M", HOUR / 6),
    "h": ("%H:%M", HOUR),
    "6h": ("%d %b %H:%M", 6 * HOUR),
    "D": ("%d %b", DAY),
    "3D": ("%d %b", 3 * DAY),
    "W-MON": ("%d %b", 7 * DAY),
    "2W-MON": ("%d %b", 14 * DAY),
    "MS": ("%b %Y", 30 * DAY),
    "QS": ("%b %Y", 91 * DAY),
    "2QS": ("%b %Y", 182 * DAY),
    "YS": ("%Y", 365 * DAY),
    "2YS": ("%Y", 730 * DAY),
    "5YS": ("%Y", 1826 * DAY),
    "20YS": ("%Y", 7305 * DAY),
}
"""The spacings of the time labels, as pandas names them, with their formats and lengths."""


@dataclass
class Chart:
    """Positions are per cent of the chart's width and height, from its top left corner."""

    title: str
    caption: str
    first: pd.Timestamp
    last: pd.Timestamp
    low: float
    high: float
    elapsed: bool = False
    knee: float | None = None
    """Where given, the scale is linear up to about this value and logarithmic beyond."""
    marks: list[dict] = field(default_factory=list)
    notes: list[dict] = field(default_factory=list)
    legend: list[tuple[str, str]] = field(default_factory=list)

    def line(self, values: pd.Series, colour: str, width: float = 2, label: str = "") -> None:
        """A line that breaks at missing values; a lone value shows as a dot."""
        values = _thinned(values.astype(float).loc[self.first : self.last])
        moves, pen_down = [], False
        for x, y in zip(self.x(values.index), self.y(values.to_numpy()), strict=True):
            if not np.isnan(y):
                moves.append(f"L{x:.2f} {y:.1f}" if pen_down else f"M{x:.2f} {y:.1f}h0")
            pen_down = not np.isnan(y)
        self._add("".join(moves), colour, width, label)

    def bars(self, values: pd.Series, colour: str) -> None:
        """A stroke from zero to each value."""
        shown = _thinned(values.loc[self.first : self.last])
        shown = shown[shown > 0]
        ends = zip(self.x(shown.index), self.y(shown.to_numpy()), strict=True)
        self._add("".join(f"M{x:.2f} {self.y(0):.1f}V{y:.1f}" for x, y in ends), colour, 3)

    def limit(self, value: float, colour: str, label: str) -> None:
        """A labelled level line, if it lies within the chart."""
        if self.low <= value <= self.high:
            self._add(f"M0 {self.y(value):.1f}H100", colour, 1.5, dashed=True)
            self.notes.append({"top": round(float(self.y(value)), 1), "text": label})

    def band(self, lower: pd.Series, upper: pd.Series, colour: str, label: str = "") -> None:
        """The area between two lines."""
        outline = pd.concat([lower.dropna(), upper.dropna()[::-1]])
        points = zip(self.x(outline.index), self.y(outline.to_numpy()), strict=True)
        self._add("M" + "L".join(f"{x:.2f} {y:.1f}" for x, y in points), colour, 0, label)

    def shade(self, spans: list[tuple], colour: str, label: str = "") -> None:
        """Spans of time, over the whole height. Even the briefest shows."""
        edges = [self.x(pd.DatetimeIndex(span)).clip(0, 100) for span in spans]
        boxes = (
            f"M{left:.2f} 0H{max(right, left + 0.3):.2f}V100H{left:.2f}Z" for left, right in edges
        )
        self._add("".join(boxes), colour, 0, label)

    def x(self, times: pd.DatetimeIndex) -> np.ndarray:
        """Where times lie."""
        return np.asarray(100 * ((times - self.first) / max(self.last - self.first, HOUR / 3600)))

    def y(self, values: np.ndarray | float) -> np.ndarray:
        """Where values lie. One beyond the chart is held just outside it."""
        low, high, scaled = (self._scaled(x) for x in (self.low, self.high, values))
        return np.clip(100 * (high - scaled) / (high - low), -5, 105)

    @property
    def x_ticks(self) -> list[tuple[float, str]]:
        """Two to four labels, which is what a phone has room for."""
        span = self.last - self.first
        if self.elapsed:
            seconds = _round_steps(self.first.timestamp(), self.last.timestamp(), 3)
            times, labels = pd.to_datetime(seconds, unit="s"), [f"{x:,.0f} s" for x in seconds]
        else:
            step = next((name for name, (_, x) in TIME_STEPS.items() if span / x <= 4.5), "20YS")
            times = pd.date_range(self.first.normalize(), self.last, freq=step)
            labels = list(times.strftime(TIME_STEPS[step][0]))
        ticks = zip(self.x(times).round(1).tolist(), labels, strict=True)
        return [(x, label) for x, label in ticks if 0 <= x <= 96]

    @property
    def y_ticks(self) -> list[tuple[float, str]]:
        """Round values; on a logarithmic scale, zero and the powers of ten."""
        values = _round_steps(self.low, self.high, 5)
        if self.knee and self.high > 10 * self.knee:
            powers = 10.0 ** np.arange(np.ceil(np.log10(self.knee)), np.log10(self.high))
            values = np.r_[0, powers]
        return [(round(float(self.y(value)), 1), f"{value + 0.0:,.6g}") for value in values]

    def _scaled(self, values: np.ndarray | float) -> np.ndarray:
        return np.arcsinh(np.divide(values, self.knee)) if self.knee else np.asarray(values)

    def _add(
        self, path: str, colour: str, width: float, label: str = "", dashed: bool = False
    ) -> None:
        if len(path) > 1:
            self.marks.append({"path": path, "colour": colour, "width": width, "dashed": dashed})
            self.legend += [(label, colour)] * bool(label)


def extent(*values: pd.Series | float, least_height: float = 1.0) -> tuple[float, float]:
    """A low and a high value that hold all of these, with a little room."""
    every = np.concatenate([np.ravel(np.asarray(each, float)) for each in values])
    every = every[np.isfinite(every)]
    low, high = (every.min(), every.max()) if len(every) else (0.0, 0.0)
    high = max(high, low + least_height)
    return float(low - 0.04 * (high - low) * (low != 0)), float(high + 0.08 * (high - low))


def _round_steps(low: float, high: float, most: int) -> np.ndarray:
    """Multiples of 1, 2 or 5 times a power of ten.

    >>> _round_steps(-3, 41, 5).tolist()
    [0.0, 10.0, 20.0, 30.0, 40.0]
    """
    least = max(high - low, 1e-9) / most
    step = min(x for x in 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10]) if x >= least)
    return (step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)).round(9) + 0.0


def _thinned(values: pd.Series) -> pd.Series:
    if len(values) <= MOST_POINTS:
        return values
    stretch = np.arange(len(values)) * (MOST_POINTS // 2) // len(values)
    lowest = values.fillna(np.inf).reset_index(drop=True).groupby(stretch).idxmin()
    highest = values.fillna(-np.inf).reset_index(drop=True).groupby(stretch).idxmax()
    return values.iloc[np.union1d(lowest, highest)]
