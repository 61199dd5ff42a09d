"""Paper 2's scores against the ratio of motion to noise: a figure, tables and what they show."""

import pandas as pd
from matplotlib.figure import Figure

from slopecast.records.record import Record
from slopecast.reporting.colours import GREY, INK, LEVEL_COLOURS
from slopecast.reporting.style import PROTOCOL_COLOURS, panels
from slopecast.reporting.tables import number
from slopecast.reporting.text import counted
from slopecast.reporting.threshold_comparison.events import scores_table
from slopecast.warning.paper.scores import PUBLISHED
from slopecast.warning.paper.sensitivity import LETTER

SCORES = ("accuracy", "precision", "recall")
RATIO = "motion_to_noise"
CASE = ["noise_mm", RATIO, "states", "K"]


def noise_figure(record: Record, agreement: pd.DataFrame, alarms: pd.DataFrame) -> Figure:
    """ResNet's scores at the fixed K on a simulated site, beside the published ones."""
    figure, axes = panels(record, "ResNet as the noise falls", 2, 2, height=6.2, sharex=True)
    agreement, alarms = _at_fixed_k(agreement), _at_fixed_k(alarms)
    for axis, score in zip(axes, SCORES, strict=False):
        for protocol, rows in agreement.groupby("protocol", sort=False):
            colour = PROTOCOL_COLOURS[protocol]
            axis.plot(rows[RATIO], rows[score], "o-", color=colour, label=f"ResNet, {protocol}")
            majority = rows[f"majority_{score}"]
            axis.plot(rows[RATIO], majority, "x:", color=colour, label=f"majority, {protocol}")
        for (place, value), colour in zip(PUBLISHED[score].items(), (INK, GREY), strict=True):
            label = f"published, for {place}"
            axis.axhline(value, color=colour, linestyle="--", linewidth=0.9, label=label)
        axis.set(ylabel=score.title(), ylim=(0, 1.04))
    looks = {1: ("s-", LEVEL_COLOURS[2], 8), 2: ("^--", LEVEL_COLOURS[3], 5)}
    for level, rows in alarms.groupby("from_level"):
        style, colour, size = looks[level]
        counts, label = rows["false_alarms"], f"from level {level}"
        axes[3].plot(rows[RATIO], counts, style, color=colour, markersize=size, label=label)
    top = max(4, alarms["false_alarms"].max())
    axes[3].set(ylabel="False alarms after training, forward", ylim=(-0.05 * top, 1.1 * top))
    axes[3].locator_params("y", integer=True)
    axes[3].legend()
    ratios = agreement[RATIO].dropna().unique()
    for axis in axes[2:]:
        axis.set(xscale="log" if len(ratios) and min(ratios) > 0 else "linear")
        axis.set_xticks(ratios, [number(ratio) for ratio in ratios])
        axis.minorticks_off()
        axis.set_xlabel("Movement in a fast window / noise of a reading")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def agreement_for_readers(agreement: pd.DataFrame) -> pd.DataFrame:
    """`agreement_table` with the majority's accuracy alone, and a noise only where it is known."""
    table = agreement[[*CASE, "protocol", *SCORES, "majority_accuracy"]]
    return table.drop(columns="noise_mm") if table["noise_mm"].isna().all() else table


def alarms_for_readers(alarms: pd.DataFrame) -> pd.DataFrame:
    """`alarm_table`, with the columns of the other tables of events."""
    cases = alarms[["noise_mm", "states", "K", "from_level"]].dropna(axis="columns", how="all")
    return cases.join(scores_table(alarms).drop(columns="time_judged_percent"))


def noise_finding(agreement: pd.DataFrame) -> str:
    """ResNet's accuracy at the lowest and the highest ratio, under both protocols."""
    fixed = _at_fixed_k(agreement)
    cases = [rows.set_index("protocol") for _, rows in fixed.groupby(RATIO, dropna=False)]
    return " ".join(
        f"With {case.loc['paper', 'states']} at a ratio of {number(case.loc['paper', RATIO])}, "
        f"ResNet's accuracy is {number(case.loc['paper', 'accuracy'])} under the paper protocol "
        f"(majority {number(case.loc['paper', 'majority_accuracy'])}) and "
        f"**{number(case.loc['forward', 'accuracy'])}** forward "
        f"(majority {number(case.loc['forward', 'majority_accuracy'])})."
        for case in [cases[0], *cases[1:][-1:]]
    )


def letter_finding(agreement: pd.DataFrame) -> str:
    """ResNet's accuracy with none of our departures, beside that of the site's other reports."""
    own, letter = agreement.iloc[:2].set_index("protocol"), _to_the_letter(agreement)
    return (
        f"To the letter, ResNet's accuracy is **{number(letter.loc['paper', 'accuracy'])}** under "
        f"the paper protocol (majority {number(letter.loc['paper', 'majority_accuracy'])}) and "
        f"**{number(letter.loc['forward', 'accuracy'])}** forward "
        f"(majority {number(letter.loc['forward', 'majority_accuracy'])}). With the site's own "
        f"settings it is {number(own.loc['paper', 'accuracy'])} and "
        f"{number(own.loc['forward', 'accuracy'])}."
    )


def metrics(agreement: pd.DataFrame) -> dict[str, float]:
    """The accuracies to the letter."""
    return {f"letter_{x}_accuracy": y for x, y in _to_the_letter(agreement)["accuracy"].items()}


def alarm_finding(alarms: pd.DataFrame) -> str:
    """The false alarms and the events caught on the site's own record, under each reading."""
    own = alarms[alarms["noise_mm"].fillna(0) == alarms["noise_mm"].fillna(0).iloc[0]]
    if own["share_judged"].max() == 0:
        return "ResNet gave no level after the training span."
    lines = []
    for row in own.itertuples():
        states = row.states if row.states.startswith("K") else f"K = {row.K} ({row.states})"
        caught = "no event to catch"
        if row.events:
            caught = f"{row.share_caught * row.events:.0f} of {counted(row.events, 'event')} caught"
        false = counted(row.false_alarms, "false alarm")
        lines.append(f"- With {states}, from level {row.from_level}: {caught}, and {false}.")
    return "On this site's own record, forward:\n\n" + "\n".join(lines)


def _to_the_letter(agreement: pd.DataFrame) -> pd.DataFrame:
    return agreement[agreement["states"] == LETTER].set_index("protocol")


def _at_fixed_k(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["states"] == table["states"].iloc[-1]].sort_values(RATIO, kind="stable")
