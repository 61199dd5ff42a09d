"""Figures and sentences on paper 2's classifiers: screening, training and confusion."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from slopecast.evaluation.repeats import outcome
from slopecast.records.record import Record
from slopecast.reporting.colours import INK
from slopecast.reporting.style import COLOURS, PROTOCOL_COLOURS, panels
from slopecast.reporting.tables import over_seeds
from slopecast.reporting.text import counted, listed
from slopecast.warning.paper.classify import Dataset, Predictions, PredictionsByDataset
from slopecast.warning.paper.scores import confusion
from slopecast.warning.paper.settings import Classification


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
    figure, axes = panels(record, "confusion on the test windows", 2, len(cases) // 2, height=5.6)
    for axis, (protocol, name, prediction) in zip(axes, cases, strict=True):
        counts = confusion(datasets[protocol], prediction.state)
        shares = counts.div(counts.sum(axis=1), axis=0).to_numpy(float)
        shading = axis.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        for (row, column), share in np.ndenumerate(shares):
            text = "–" if pd.isna(share) else f"{counts.iloc[row, column]:,}"
            axis.text(
                column, row, text, ha="center", va="center", color="white" if share > 0.6 else INK
            )
        axis.set(title=f"{name}, {protocol}", xticks=counts.index, yticks=counts.index)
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


def standing(scores: pd.DataFrame) -> str:
    """Whom ResNet beats and loses to in accuracy under each protocol, beyond the seeds' range."""
    sentences = []
    for protocol, opening in (("paper", "Under the paper protocol"), ("forward", "Forward")):
        accuracy = scores["accuracy"].xs(protocol)
        own = accuracy.xs("kmeans-resnet")
        if own.isna().all():
            sentences.append(f"{opening}, there is no window to test on.")
            continue
        groups: dict[str, list[str]] = {"beats": [], "loses to": [], "cannot be told from": []}
        for name, rival in accuracy.drop("kmeans-resnet", level="method").groupby(
            "method", sort=False
        ):
            groups[outcome(-own, -rival) or "cannot be told from"].append(f"`{name}`")
        said = [f"{verb} {listed(names)}" for verb, names in groups.items() if names]
        sentences.append(
            f"{opening}, ResNet's accuracy is **{over_seeds(own)}**: it {'; it '.join(said)}."
        )
    if len(own) == 1:
        sentences.append("Only one seed ran, and another could change the order.")
    return " ".join(sentences)


def budget(settings: Classification, repeats: Sequence[PredictionsByDataset]) -> str:
    """Say how much training the networks had, beside the paper's."""
    networks = [
        each
        for all_predictions in repeats
        for nets in all_predictions.values()
        for each in nets.values()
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
