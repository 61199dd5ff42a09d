"""From states to trained networks' verdicts, under either protocol."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import get_args

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from slopecast import parallel
from slopecast.errors import TooShort
from slopecast.records.record import Record
from slopecast.warning.paper.inputs import network_inputs, screening
from slopecast.warning.paper.search import search
from slopecast.warning.paper.settings import Architecture, Classification, Network
from slopecast.warning.paper.states import States
from slopecast.warning.paper.training import TrainingSet, block_folds, new_trainer, train
from slopecast.warning.paper.windows import random_split, time_split

ARCHITECTURES: tuple[Architecture, ...] = get_args(Architecture)


@dataclass(frozen=True)
class Dataset:
    """One protocol's labelled windows, split, screened and scaled on the training windows alone."""

    states: States
    training: pd.Index
    test: pd.Index
    grades: pd.DataFrame
    inputs: pd.DataFrame
    training_set: TrainingSet


@dataclass(frozen=True)
class Predictions:
    """What one trained network says of every window, and how it got there."""

    state: pd.Series
    validation_accuracy: np.ndarray
    network: Network
    draws: pd.DataFrame | None


def dataset(record: Record, states: States, protocol: str, settings: Classification) -> Dataset:
    """Split at random for the paper protocol, and by time for the forward one."""
    windows, folds = states.windows, settings.search.folds
    if protocol == "paper":
        training, test = random_split(windows, settings.test_share, settings.seed)
        fold = np.random.default_rng(settings.seed).permutation(len(training)) % folds
    else:
        training, test = time_split(windows)
        fold = block_folds(len(training), folds)
    inputs = network_inputs(record, windows, settings)
    grades = screening(
        windows.motion.loc[training, "velocity_mm_per_day"],
        inputs.loc[training],
        settings.grey_resolution,
        settings.grey_minimum,
        settings.seed,
    )
    inputs = inputs.loc[:, grades["kept"]]
    if inputs.columns.empty:
        raise TooShort(f"no input has a grey grade above {settings.grey_minimum}")
    scaler = StandardScaler().set_output(transform="pandas").fit(inputs.loc[training])
    inputs = scaler.transform(inputs).fillna(0.0)
    labels = states.state[training].to_numpy()
    training_set = TrainingSet(inputs.loc[training].to_numpy(), labels, fold, len(states.centroids))
    return Dataset(states, training, test, grades, inputs, training_set)


def classify(
    datasets: Mapping[str, Dataset],
    settings: Classification,
    architectures: Sequence[Architecture] = ARCHITECTURES,
) -> dict[str, dict[str, Predictions]]:
    """Search if asked, then train each network on each dataset: verdicts by protocol and method."""
    keys = [(protocol, architecture) for architecture in architectures for protocol in datasets]
    chosen = [
        search(datasets[protocol].training_set, architecture, settings)
        if settings.search.draws
        else (getattr(settings, architecture), None)
        for protocol, architecture in keys
    ]
    jobs = [
        (
            datasets[protocol].training_set,
            datasets[protocol].inputs.to_numpy(),
            architecture,
            network,
        )
        for (protocol, architecture), (network, _) in zip(keys, chosen, strict=True)
    ]
    trained = parallel.run(partial(_train_and_judge, settings), jobs, "Training networks")
    verdicts: dict[str, dict[str, Predictions]] = {protocol: {} for protocol in datasets}
    for (protocol, architecture), choice, (state, curve) in zip(keys, chosen, trained, strict=True):
        judged = pd.Series(state, datasets[protocol].inputs.index)
        verdicts[protocol][f"kmeans-{architecture}"] = Predictions(judged, curve, *choice)
    return verdicts


def _train_and_judge(
    settings: Classification, job: tuple[TrainingSet, np.ndarray, Architecture, Network]
) -> tuple[np.ndarray, np.ndarray]:
    training_set, inputs, architecture, network = job
    trainer = new_trainer(training_set, architecture, network, settings)
    curve = train(trainer, training_set, 0, network, settings)
    return trainer.predict(inputs).argmax(axis=1), curve
