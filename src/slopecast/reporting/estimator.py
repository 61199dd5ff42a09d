"""What the motion estimator was trained on, and how well it answers on new simulated stations."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from slopecast.datasets.simulator.stations import simulated_station
from slopecast.motion.examples import Examples
from slopecast.motion.network import OUTPUTS, chances
from slopecast.reporting.colours import GREY, INK

CHANCE_BINS = (0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 1)
MOVEMENT_BINS = {"under 0.1": 0.1, "0.1 to 1": 1, "1 to 10": 10, "over 10": np.inf}
"""The true movement between two readings, in multiples of the noise of one."""
CLEARLY = 2.0
"""A speed is clearly over or under a limit if it differs from it by this factor."""


def stations_figure(seeds: range) -> Figure:
    """The readings of six simulated stations."""
    figure = Figure(figsize=(8, 4.6))
    figure.suptitle("Simulated stations", x=0, ha="left")
    for axis, seed in zip(figure.subplots(2, 3).flat, seeds, strict=False):
        station = simulated_station(seed)
        axis.plot(station.days, station.readings_mm, ".", color=INK, markersize=2)
    figure.supxlabel("Day")
    figure.supylabel("Reading (mm)")
    return figure


def calibration_figure(asked: Examples) -> Figure:
    """For each output, how often the answer was yes against the chance that was given."""
    figure, given = Figure(figsize=(5, 4.4)), chances(asked.inputs)
    axis = figure.subplots()
    axis.plot([0, 1], [0, 1], "--", color=GREY, label="perfect")
    for column, name in enumerate(OUTPUTS):
        pairs = pd.DataFrame({"given": given[:, column], "true": asked.answers[:, column]})
        means = pairs.groupby(pd.cut(pairs["given"], CHANCE_BINS), observed=True).mean()
        axis.plot(means["given"], means["true"], "o-", label=name)
    axis.set(title="Calibration (simulated)", xlabel="Chance given", ylabel="Share that was true")
    axis.legend()
    return figure


def faults_table(asked: Examples) -> pd.DataFrame:
    """By the movement between readings: clear cases that get the wrong side of even odds."""
    says_over = pd.Series(chances(asked.inputs)[:, 0] > 0.5)
    edges = [-np.inf, *MOVEMENT_BINS.values()]
    movement = pd.Series(pd.cut(asked.signal_to_noise, edges, labels=list(MOVEMENT_BINS)))
    over, under = asked.speed_over_limit > CLEARLY, asked.speed_over_limit < 1 / CLEARLY
    missed = (~says_over[over]).groupby(movement, observed=False)
    false = says_over[under].groupby(movement, observed=False)
    columns = {
        "clearly_over": missed.size(),
        "share_missed": missed.mean(),
        "clearly_under": false.size(),
        "share_called_over": false.mean(),
    }
    return pd.DataFrame(columns).rename_axis("movement_over_noise")
