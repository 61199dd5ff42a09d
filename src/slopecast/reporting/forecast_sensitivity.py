"""Paper 1's errors as the smoothing grows: a figure, a table and what they show."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from slopecast.evaluation.repeats import median, outcome
from slopecast.forecasting.paper.published import TABLE_1, stands_in
from slopecast.forecasting.paper.sensitivity import AS_SET, MODEL
from slopecast.records.record import Record
from slopecast.reporting.colours import GREY, INK
from slopecast.reporting.style import PROTOCOL_COLOURS, panels
from slopecast.reporting.tables import number, over_seeds
from slopecast.reporting.text import literal

LINES = {
    "paper": ("PSO-ELM, paper protocol", PROTOCOL_COLOURS["paper"], "o"),
    "last_slope": ("last slope repeated, paper protocol", GREY, "x"),
    "forward": ("PSO-ELM, forward", PROTOCOL_COLOURS["forward"], "s"),
}
SPANS = {"all": "All spans, training included", "test": "Test span"}


def smoothing_figure(record: Record, errors: pd.DataFrame) -> Figure:
    """One-step RMSE for each way to denoise, with the published value on the paper's stand-in."""
    middle = median(errors)
    figure, axes = panels(
        record, "error as the smoothing grows", 1, 2, height=4.9, sharex=True, sharey=True
    )
    for axis, (span, title) in zip(axes, SPANS.items(), strict=True):
        for rule, (label, colour, marker) in LINES.items():
            if (column := f"{rule}_{span}_rmse_mm") in errors:
                _with_range(axis, errors[column], label=label, color=colour, marker=marker)
        if stands_in(record):
            published = TABLE_1.loc[(MODEL, span), "rmse_mm"]
            axis.axhline(published, color=INK, linestyle="--", label="published, for Baijiabao")
        names = [f"{name} ({number(size)} mm)" for name, size in middle["removed_mm"].items()]
        axis.set_xticks(range(len(names)), names, rotation=35, ha="right", rotation_mode="anchor")
        axis.set(title=title, yscale="log")
    axes[0].set_ylabel("One-step RMSE (mm)")
    axes[0].yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes[0].yaxis.set_major_formatter("{x:g}")
    axes[0].yaxis.set_minor_formatter(NullFormatter())
    figure.legend(*axes[1].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def finding(errors: pd.DataFrame) -> str:
    """The least error that smoothing buys under the paper protocol, and its effect forward."""
    best = median(errors)["paper_test_rmse_mm"].idxmin()
    own, chosen = errors.loc[AS_SET], errors.loc[best]
    opening = (
        f"As set, the test error under the paper protocol is "
        f"{over_seeds(own['paper_test_rmse_mm'])} mm"
    )
    if best == AS_SET:
        return f"{opening}, and no other denoising gives less."
    before, after = own["forward_test_rmse_mm"], chosen["forward_test_rmse_mm"]
    effects = {
        "beats": "a better forecast",
        "loses to": "a worse forecast",
        None: "no change beyond the range of the seeds",
    }
    effect = effects[outcome(after, before)]
    return (
        f"{opening}. It is least, **{over_seeds(chosen['paper_test_rmse_mm'])} mm**, with "
        f"*{literal(best)}*, where repeating the last slope scores "
        f"{over_seeds(chosen['last_slope_test_rmse_mm'])} mm. Forward, the same choice takes the "
        f"error from {over_seeds(before)} to **{over_seeds(after)} mm**: {effect}."
    )


def _with_range(axis: Axes, values: pd.Series, **look: str) -> None:
    seeds = values.groupby("denoising", sort=False)
    middle = seeds.median()
    reach = [middle - seeds.min(), seeds.max() - middle]
    axis.errorbar(np.arange(len(middle)), middle, reach, markersize=4, capsize=2, **look)  # type: ignore[arg-type]
