"""Paper 1's errors under other readings of its text: a figure, tables and what they show."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from slopecast.evaluation.repeats import median, median_and_range
from slopecast.evaluation.significance import verdict
from slopecast.forecasting.paper.published import TABLE_1, stands_in
from slopecast.forecasting.paper.sensitivity import DEFAULTS, TO_THE_LETTER
from slopecast.records.record import Record
from slopecast.reporting.colours import GREY, INK
from slopecast.reporting.style import PROTOCOL_COLOURS, panels
from slopecast.reporting.tables import number, over_seeds
from slopecast.reporting.text import literal
from slopecast.reporting.verdicts import p_in_words

LINES = {
    "paper": ("PSO-ELM, paper protocol", PROTOCOL_COLOURS["paper"], "o"),
    "last_slope": ("last slope repeated, paper protocol", GREY, "x"),
    "forward": ("PSO-ELM, forward", PROTOCOL_COLOURS["forward"], "s"),
}
SPANS = {"all": "All spans, training included", "test": "Test span"}


def smoothing_figure(record: Record, errors: pd.DataFrame) -> Figure:
    """One-step RMSE for each way to denoise, with the published value on the paper's stand-in."""
    errors = _by_smoothing(errors)
    middle = median(errors[["removed_mm"]])
    figure, axes = panels(
        record, "error as the smoothing grows", 1, 2, height=4.9, sharex=True, sharey=True
    )
    for axis, (span, title) in zip(axes, SPANS.items(), strict=True):
        for rule, (label, colour, marker) in LINES.items():
            if (column := f"{rule}_{span}_rmse_mm") in errors:
                _with_range(axis, errors[column], label=label, color=colour, marker=marker)
        if stands_in(record):
            published = TABLE_1.loc[("des-pso-elm", span), "rmse_mm"]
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


def errors_table(errors: pd.DataFrame) -> pd.DataFrame:
    """Medians and ranges, with what the test says of each reading forward."""
    numbers = errors.drop(columns="outcome").dropna(axis="columns", how="all")
    verdicts = _tests(errors)["outcome"].dropna().map(lambda outcome: verdict(outcome, DEFAULTS))
    return median_and_range(numbers).join(verdicts.rename("forward"))


def smoothing_finding(errors: pd.DataFrame) -> str:
    """The least error that smoothing buys under the paper protocol, and its effect forward."""
    best = median(errors["paper_test_rmse_mm"]).idxmin()
    opening = (
        f"With our defaults, the test error under the paper protocol is "
        f"{over_seeds(errors.loc[DEFAULTS, 'paper_test_rmse_mm'])} mm"
    )
    if best == DEFAULTS:
        return f"{opening}, and no other denoising gives less."
    chosen = errors.loc[best]
    return (
        f"{opening}. It is least, **{over_seeds(chosen['paper_test_rmse_mm'])} mm**, with "
        f"*{literal(best)}*, where repeating the last slope scores "
        f"{over_seeds(chosen['last_slope_test_rmse_mm'])} mm. {_forward_effect(errors, best)}"
    )


def letter_finding(errors: pd.DataFrame) -> str:
    """The errors with none of our departures, beside those with all of them."""
    ours, letter = (errors.loc[name, "paper_test_rmse_mm"] for name in (DEFAULTS, TO_THE_LETTER))
    return (
        f"To the letter, the test error under the paper protocol is **{over_seeds(letter)} mm**, "
        f"against {over_seeds(ours)} mm with our defaults. {_forward_effect(errors, TO_THE_LETTER)}"
    )


def metrics(errors: pd.DataFrame) -> dict[str, float]:
    """The test errors to the letter."""
    letter = errors.loc[TO_THE_LETTER]
    return {
        f"letter_{x}_rmse_mm": letter[f"{x}_test_rmse_mm"].median() for x in ("paper", "forward")
    }


def _forward_effect(errors: pd.DataFrame, reading: str) -> str:
    before, after = (errors.loc[name, "forward_test_rmse_mm"] for name in (DEFAULTS, reading))
    p_value, outcome = _tests(errors).loc[reading]
    return (
        f"Forward, that takes the RMSE from {over_seeds(before)} to **{over_seeds(after)} mm**. "
        f"The test's verdict: {verdict(outcome, DEFAULTS)} ({p_in_words(p_value)})."
    )


def _tests(errors: pd.DataFrame) -> pd.DataFrame:
    return errors[["p_value", "outcome"]].groupby("reading", sort=False).first()


def _by_smoothing(errors: pd.DataFrame) -> pd.DataFrame:
    return errors.sort_values("removed_mm", kind="stable")


def _with_range(axis: Axes, values: pd.Series, **look: str) -> None:
    seeds = values.groupby("reading", sort=False)
    middle = seeds.median()
    reach = [middle - seeds.min(), seeds.max() - middle]
    axis.errorbar(np.arange(len(middle)), middle, reach, markersize=4, capsize=2, **look)  # type: ignore[arg-type]
