"""From states to trained networks' predictions, under either protocol."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, get_args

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
from slopecast.warning.paper.training import TrainingSet, block_folds, train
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
        fold = block_folds(states.state[training].to_numpy(), folds)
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


PredictionsByDataset = dict[str, dict[str, Predictions]]
"""What the networks say, by dataset and method."""


def classify(
    datasets: Mapping[str, Dataset],
    settings: Classification,
    architectures: Sequence[Architecture] = ARCHITECTURES,
) -> PredictionsByDataset:
    """Search if asked, then train each network on each dataset, with the first seed."""
    return classify_repeatedly(datasets, settings.model_copy(update={"seeds": 1}), architectures)[0]


def classify_repeatedly(
    datasets: Mapping[str, Dataset],
    settings: Classification,
    architectures: Sequence[Architecture] = ARCHITECTURES,
) -> list[PredictionsByDataset]:
    """`classify` for each of the seeds. They share the split and the search's choice."""
    keys = [(name, architecture) for architecture in architectures for name in datasets]
    jobs, draws = [], []
    for name, architecture in keys:
        data = datasets[name]
        network, table = getattr(settings, architecture), None
        if settings.search.draws:
            network, table = search(data.training_set, architecture, settings)
        jobs.append(_Job(data.training_set, data.inputs.to_numpy(), architecture, network))
        draws.append(table)
    trained = parallel.run(partial(_train_and_judge, settings), jobs, "Training networks")
    repeats: list[PredictionsByDataset] = [
        {name: {} for name in datasets} for _ in range(settings.seeds)
    ]
    for (name, architecture), job, table, runs in zip(keys, jobs, draws, trained, strict=True):
        for all_predictions, (state, curve) in zip(repeats, runs, strict=True):
            judged = pd.Series(state, datasets[name].inputs.index)
            all_predictions[name][f"kmeans-{architecture}"] = Predictions(
                judged, curve, job.network, table
            )
    return repeats


class _Job(NamedTuple):
    """One network to train, and the windows that it is then to judge."""

    training_set: TrainingSet
    inputs: np.ndarray
    architecture: Architecture
    network: Network


def _train_and_judge(settings: Classification, job: _Job) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each seed's states and validation curve. One process runs them all, and compiles once."""
    runs = []
    for seeded in settings.repeats(settings.seeds):
        trainer, curve = train(job.training_set, 0, job.architecture, job.network, seeded)
        runs.append((trainer.predict(job.inputs).argmax(axis=1), curve))
    return runs
