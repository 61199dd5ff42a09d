"""How paper 2's scores depend on the readings' noise, on K, and on our departures from its text."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from slopecast.datasets.stand_ins import NOISE_MM, stand_in
from slopecast.evaluation.events import event_scores
from slopecast.records.record import Record
from slopecast.records.site import Site
from slopecast.series.noise import overall_noise
from slopecast.warning.paper.classify import (
    Dataset,
    Predictions,
    PredictionsByDataset,
    classify,
    dataset,
)
from slopecast.warning.paper.method import as_levels
from slopecast.warning.paper.scores import agreement, predictions
from slopecast.warning.paper.settings import (
    TO_THE_LETTER,
    Classification,
    Clustering,
    WarningSensitivity,
)
from slopecast.warning.paper.states import States, find_states
from slopecast.warning.paper.windows import Windows, both_windows

METHOD = "kmeans-resnet"
LETTER = "to the letter"
ALARM_LEVELS = (1, 2)
FAST_QUANTILE = 0.99
"""The slope's fast spells, short of the few windows that a spike or a restart may spoil."""


@dataclass(frozen=True)
class Case:
    """One record and one choice of K, with each protocol's windows."""

    record: Record
    noise_mm: float
    """What was put into a simulated record; NaN for a measured one."""
    states: str
    """How K was chosen, in words; or `LETTER`."""
    datasets: dict[str, Dataset]


def noise_cases(
    record: Record,
    keys: Site,
    own_states: Mapping[str, States],
    clustering: Clustering,
    classification: Classification,
    settings: WarningSensitivity,
) -> list[Case]:
    """The site as its other reports ran it; to the paper's letter; and with a fixed K by noise.

    To the letter it keeps the site's training budget, since the paper's takes many times as long.
    Only a simulated site has other levels of noise, since none can be taken out of a measured one.
    """
    train_until = own_states["forward"].windows.learned[-1]

    def clustered(slope: Record, fixed: Clustering) -> dict[str, States]:
        windows = both_windows(slope, keys.window, fixed.step, train_until)
        without_elbow = fixed.model_copy(update={"most_states": 1})
        return {protocol: find_states(each, without_elbow) for protocol, each in windows.items()}

    def case(
        noise_mm: float, name: str, states: Mapping[str, States], networks: Classification
    ) -> Case:
        slope = records[noise_mm]
        datasets = {key: dataset(slope, each, key, networks) for key, each in states.items()}
        return Case(slope, noise_mm, name, datasets)

    own_noise = (keys.noise_mm or NOISE_MM) if keys.simulate else np.nan
    records = {own_noise: record}
    if keys.simulate:
        for noise_mm in set(settings.noise_mm) - {own_noise}:
            readings = stand_in(keys.simulate, keys.seed, noise_mm).readings.loc[record.time[0] :]
            records[noise_mm] = replace(record, readings=readings.iloc[: len(record.time)])
    budget = {"epochs": classification.epochs, "patience": classification.patience}
    found = [
        case(own_noise, "as set" if clustering.states else "elbow", own_states, classification),
        case(
            own_noise,
            LETTER,
            clustered(record, clustering.changed(TO_THE_LETTER["clustering"])),
            classification.changed(TO_THE_LETTER["classification"] | budget),
        ),
    ]
    fixed = clustering.changed({"states": settings.states})
    for noise_mm, slope in sorted(records.items()):
        found.append(case(noise_mm, f"K = {fixed.states}", clustered(slope, fixed), classification))
    return found


def train_cases(all_cases: list[Case], own: PredictionsByDataset) -> list[dict[str, Predictions]]:
    """ResNet's predictions on each case, by protocol, with the site's network and first seed.

    `own` holds those on the first case. They stand for any other with the same inputs and labels.
    """
    first = all_cases[0]
    chosen = {"resnet": own["paper"][METHOD].network, "search": {"draws": 0}}
    untrained = {
        f"{number} {protocol}": replace(data, settings=data.settings.changed(chosen))
        for number, case in enumerate(all_cases)
        for protocol, data in case.datasets.items()
        if case.record is not first.record
        or data.settings != first.datasets[protocol].settings
        or not data.states.state.equals(first.datasets[protocol].states.state)
    }
    (trained,) = classify(untrained, ["resnet"])
    return [
        {name: trained.get(f"{number} {name}", own[name])[METHOD] for name in case.datasets}
        for number, case in enumerate(all_cases)
    ]


def motion_to_noise(record: Record, windows: Windows) -> float:
    """The distance moved in one of the fastest windows, over the scatter of one reading."""
    speed = windows.motion["velocity_mm_per_day"].quantile(FAST_QUANTILE)
    noise = overall_noise(record.displacement.dropna())
    return speed * windows.size * record.interval_days / noise if noise else np.nan


def agreement_table(
    all_cases: list[Case], all_predictions: list[dict[str, Predictions]]
) -> pd.DataFrame:
    """Agreement with K-means on the test windows, by case and protocol, beside the majority's."""
    rows = []
    for case, by_protocol in zip(all_cases, all_predictions, strict=True):
        for protocol, data in case.datasets.items():
            predicted = predictions(data, {METHOD: by_protocol[protocol]}).loc[data.test]
            actual = data.states.state[data.test]
            majority = agreement(actual, predicted["majority"])
            rows.append(
                _described(case, protocol)
                | {"protocol": protocol}
                | agreement(actual, predicted[METHOD])
                | {f"majority_{name}": score for name, score in majority.items()}
            )
    return pd.DataFrame(rows)


def alarm_table(
    all_cases: list[Case],
    all_predictions: list[dict[str, Predictions]],
    train_until: pd.Timestamp,
    event_mm_per_day: float,
) -> pd.DataFrame:
    """`event_scores` of the forward levels, by case and by the level that counts as an alarm."""
    rows = []
    for case, by_protocol in zip(all_cases, all_predictions, strict=True):
        levels = as_levels(case.datasets["forward"].states, by_protocol["forward"].state)
        later = {METHOD: levels[levels.index > train_until]}
        for level in ALARM_LEVELS:
            (scores,) = event_scores(case.record, later, event_mm_per_day, level).to_dict("records")
            rows.append(_described(case, "forward") | {"from_level": level} | scores)
    return pd.DataFrame(rows)


def _described(case: Case, protocol: str) -> dict[str, object]:
    return {
        "noise_mm": case.noise_mm,
        "motion_to_noise": motion_to_noise(case.record, case.datasets["forward"].states.windows),
        "states": case.states,
        "K": len(case.datasets[protocol].states.centroids),
    }
