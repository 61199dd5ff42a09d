"""Diagrams of the papers' methods, and of the ResNet."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

from slopecast.reporting.colours import GREY, INK
from slopecast.reporting.style import panels

DATA, STEP = "#EFEFEF", "#D6E9F5"
Boxes = Mapping[str, tuple[float, float, str]]
"""Each box's text, with its column, its row and its colour."""


def forecasting_diagram() -> Figure:
    """Paper 1, from the readings to the forecast."""
    readings, split = "Displacement", "Wavelet\ndenoising,\nthen VMD"
    trend, smoothing, total = "Trend", "Double\nexponential\nsmoothing", "Sum: the\nforecast"
    periodic, drivers, swarm = "Periodic part", "Rain and\nwater level", "Particle\nswarm"
    machine = "Extreme\nlearning\nmachine"
    boxes = {
        readings: (0, 0.5, DATA),
        split: (1, 0.5, STEP),
        trend: (2, 0, DATA),
        smoothing: (3, 0, STEP),
        periodic: (2, 1, DATA),
        machine: (3, 1, STEP),
        drivers: (2, 2, DATA),
        swarm: (3, 2, STEP),
        total: (4, 0.5, DATA),
    }
    paths = [
        (readings, split, trend, smoothing, total),
        (split, periodic, machine, total),
        (drivers, machine),
        (swarm, machine),
    ]
    return _diagram("Paper 1's method", boxes, paths)


def warning_diagram() -> Figure:
    """Paper 2, from the readings to the warning level."""
    windows, velocity, means = "Windows of\ndisplacement", "Velocity of\neach window", "K-means"
    states, rain, inputs = (
        "States, as\ntraining labels",
        "Daily rain",
        "18 changes and\n11 rain totals",
    )
    grades, network, level = "Grey relational\nscreening", "ResNet", "State, and so\nwarning level"
    boxes = {
        windows: (0, 0, DATA),
        velocity: (1, 0, DATA),
        means: (2, 0, STEP),
        states: (3, 0, DATA),
        rain: (0, 1, DATA),
        inputs: (1, 1, DATA),
        grades: (2, 1, STEP),
        network: (3, 1, STEP),
        level: (4, 1, DATA),
    }
    paths = [
        (windows, velocity, means, states, network, level),
        (windows, inputs, grades, network),
        (rain, inputs),
    ]
    return _diagram("Paper 2's method", boxes, paths)


def resnet_diagram(widths: Sequence[int], inputs: int, states: int) -> Figure:
    """The network with blocks of these widths, and under it the inside of one block."""
    filters = ", ".join(map(str, widths))
    network = {
        f"{inputs} inputs": (0, 0, DATA),
        "Convolution,\nstride 2": (1, 0, STEP),
        f"Residual blocks\nof {filters}\nfilters": (2, 0, STEP),
        "Average,\nthen dense": (3, 0, STEP),
        f"One score for\neach of {states} states": (4, 0, DATA),
    }
    start, end = "One block's\ninput x", "F(x) + x,\nthen ReLU"
    block = {
        start: (0, 1.7, DATA),
        "Convolution,\nbatch norm,\nReLU": (1.33, 1.2, STEP),
        "Convolution,\nbatch norm:\nF(x)": (2.67, 1.2, STEP),
        end: (4, 1.7, DATA),
    }
    shortcut = "Shortcut: x,\nprojected if the\nblock widens"
    boxes = network | block | {shortcut: (2, 2.2, STEP)}
    return _diagram("The ResNet", boxes, [tuple(network), tuple(block), (start, shortcut, end)])


def _diagram(title: str, boxes: Boxes, paths: Iterable[Sequence[str]]) -> Figure:
    rows = max(row for _, row, _ in boxes.values()) + 1
    figure, (axis,) = panels(None, title, height=0.4 + 0.85 * rows)
    axis.set(xlim=(-0.45, 4.45), ylim=(rows - 0.55, -0.45))
    axis.set_axis_off()
    patches = {}
    for text, (column, row, colour) in boxes.items():
        corner = (column - 0.36, row - 0.33)
        box = FancyBboxPatch(corner, 0.72, 0.66, "round,pad=0.02", fc=colour, ec=GREY)
        patches[text] = axis.add_patch(box)
        axis.text(column, row, text, ha="center", va="center", color=INK)
    for source, target in (pair for path in paths for pair in pairwise(path)):
        arrow = FancyArrowPatch(
            boxes[source][:2],
            boxes[target][:2],
            patchA=patches[source],
            patchB=patches[target],
            arrowstyle="-|>",
            mutation_scale=11,
            color=INK,
        )
        axis.add_patch(arrow)
    return figure
