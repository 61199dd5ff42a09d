"""Figures and sentences on paper 2's classifiers: screening, training and confusion."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from slopecast.evaluation.repeats import median
from slopecast.records.record import Record
from slopecast.reporting.colours import INK
from slopecast.reporting.style import COLOURS, PROTOCOL_COLOURS, panels
from slopecast.reporting.tables import over_seeds
from slopecast.reporting.text import counted
from slopecast.reporting.verdicts import standing
from slopecast.warning.paper.classify import Dataset, Predictions, PredictionsByDataset
from slopecast.warning.paper.scores import confusion
from slopecast.warning.paper.settings import Classification

PANELS_A_ROW = 3


def grades_figure(record: Record, datasets: Mapping[str, Dataset], minimum: float) -> Figure:
    """Each input's grey relational grade, beside the same input shuffled in time."""
    figure, axes = panels(record, "grey relational grades", len(datasets), height=4.6, sharex=True)
    for axis, (protocol, data) in zip(axes, datasets.items(), strict=True):
        grades = data.grades
        axis.bar(grades.index, grades["grade"], color=PROTOCOL_COLOURS[protocol], alpha=0.75)
        axis.plot(
            grades["shuffled"], "x", color=INK, markersize=4, label="the same input, shuffled"
        )
        axis.axhline(minimum, color=INK, linewidth=0.8, linestyle="--", label="kept above")
        axis.set(title=f"{protocol.title()} protocol", ylabel="Grade", ylim=(0, 1.05))
    axes[-1].tick_params("x", rotation=90)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


def learning_figure(
    record: Record, all_predictions: Mapping[str, Mapping[str, Predictions]]
) -> Figure:
    """Validation accuracy after each epoch, with the epoch that was kept."""
    figure, axes = panels(record, "training", 1, len(all_predictions), height=3, sharey=True)
    for axis, (protocol, networks) in zip(axes, all_predictions.items(), strict=True):
        for name, prediction in networks.items():
            if not prediction.network:
                continue
            curve = prediction.validation_accuracy
            axis.plot(
                np.arange(len(curve)) + 1, curve, color=COLOURS[name], linewidth=1, label=name
            )
            axis.plot(curve.argmax() + 1, curve.max(), "o", color=COLOURS[name], markersize=5)
        axis.set(title=f"{protocol.title()} protocol", xlabel="Epoch")
    axes[0].set_ylabel("Validation accuracy")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def confusion_figure(
    record: Record,
    datasets: Mapping[str, Dataset],
    all_predictions: Mapping[str, Mapping[str, Predictions]],
) -> Figure:
    """Counts of test windows by K-means state and predicted state, shaded by share of the row."""
    cases = [
        (protocol, *item)
        for protocol, networks in all_predictions.items()
        for item in networks.items()
    ]
    rows = math.ceil(len(cases) / PANELS_A_ROW)
    figure, axes = panels(
        record, "confusion on the test windows", rows, PANELS_A_ROW, height=2.8 * rows
    )
    for spare in axes[len(cases) :]:
        spare.set_axis_off()
    for axis, (protocol, name, prediction) in zip(axes, cases, strict=False):
        counts = confusion(datasets[protocol], prediction.state)
        shares = counts.div(counts.sum(axis=1), axis=0).to_numpy(float)
        shading = axis.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        for (row, column), share in np.ndenumerate(shares):
            text = "–" if pd.isna(share) else f"{counts.iloc[row, column]:,}"
            axis.text(
                column, row, text, ha="center", va="center", color="white" if share > 0.6 else INK
            )
        axis.set(title=f"{name}\n{protocol} protocol", xticks=counts.index, yticks=counts.index)
        axis.set(xlabel="Predicted state", ylabel="K-means state")
        axis.grid(False)
    figure.colorbar(shading, ax=axes, label="Share of the K-means state's windows", aspect=35)
    return figure


def absent_states(counts: pd.DataFrame) -> str:
    """Say which states a split lacks, since no score can speak for them."""
    absent = counts.stack().loc[lambda count: count == 0].index
    if absent.empty:
        return "Every state occurs in every split."
    named = "; ".join(
        f"state {state} in the {protocol} {split} split" for protocol, state, split in absent
    )
    return f"**Gap:** there is no window of {named}. The scores say nothing about such a state."


def resnet_sentences(scores: pd.DataFrame, tests: Mapping[str, pd.DataFrame]) -> str:
    """ResNet's accuracy under each protocol, and whom it beats by `resnet_against_others`."""
    sentences = []
    for protocol, opening in (("paper", "Under the paper protocol"), ("forward", "Forward")):
        accuracy = scores.loc[protocol].loc["kmeans-resnet", "accuracy"]
        if protocol in tests:
            found = f"ResNet's accuracy is **{over_seeds(accuracy)}**, and "
            sentences.append(f"{opening}, {found}{standing('it', tests[protocol])}.")
        else:
            sentences.append(f"{opening}, there is no window to test on.")
    if len(accuracy) == 1:
        sentences.append("Only one seed ran, and another could change the order.")
    return " ".join(sentences)


def plot_points(scores: pd.DataFrame) -> pd.DataFrame:
    """Every classifier's median accuracy under each protocol, for `dvc plots`."""
    accuracy = median(scores["accuracy"]).dropna()
    names = pd.Index([f"{method}, {protocol}" for protocol, method in accuracy.index], name="model")
    return accuracy.set_axis(names).to_frame()


def metrics(scores: pd.DataFrame) -> dict[str, dict[str, float]]:
    """Each trained classifier's median accuracy: on the fold that it held out, and on the test."""
    trained = median(scores).dropna(subset="validation_accuracy")
    return {
        "validation_accuracy": trained.loc["forward", "validation_accuracy"].to_dict(),
        "forward_accuracy": trained.loc["forward", "accuracy"].to_dict(),
        "paper_accuracy": trained.loc["paper", "accuracy"].to_dict(),
    }


def budget(settings: Classification, repeats: Sequence[PredictionsByDataset]) -> str:
    """Say how much training the networks had, beside the paper's."""
    networks = [
        each
        for all_predictions in repeats
        for nets in all_predictions.values()
        for each in nets.values()
        if each.network
    ]
    epochs = [len(each.validation_accuracy) for each in networks]
    draws, folds = settings.search.draws, settings.search.folds
    chosen = (
        f"came from {draws} random draws in {folds} folds"
        if draws
        else "were taken from the settings"
    )
    return (
        f"The networks' shapes {chosen}, and each ran with {counted(len(repeats), 'seed')}. "
        f"Each could train for {settings.epochs} epochs, with a "
        f"patience of {settings.patience}; the paper allowed 20 draws, 1500 epochs and 100. They "
        f"ran for {min(epochs)} to {max(epochs)} epochs, and {epochs.count(settings.epochs)} of "
        f"{len(epochs)} reached the limit."
    )
