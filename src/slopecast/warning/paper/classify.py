"""From states to trained classifiers' predictions, under either protocol."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

import numpy as np
import pandas as pd

from slopecast import parallel
from slopecast.errors import SlopecastError, TooShort
from slopecast.parts import learned, name_of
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
    settings: Classification


@dataclass(frozen=True)
class Predictions:
    """What one trained classifier says of every window, and how it got there."""

    state: pd.Series
    validation_accuracy: np.ndarray
    """After each epoch. A classifier that is no network has one value, and no `network`."""
    network: Network | None
    draws: pd.DataFrame | None


def dataset(record: Record, states: States, protocol: str, settings: Classification) -> Dataset:
    """Split at random for the paper protocol, and by time for the forward one."""
    from sklearn.preprocessing import StandardScaler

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
    return Dataset(states, training, test, grades, inputs, training_set, settings)


PredictionsByDataset = dict[str, dict[str, Predictions]]
"""What the classifiers say, by dataset and method."""


def classify(
    datasets: Mapping[str, Dataset], classifiers: Sequence[Any] = ARCHITECTURES, seeds: int = 1
) -> list[PredictionsByDataset]:
    """For each seed, each classifier's predictions on each dataset, with that one's settings.

    A classifier is one of `ARCHITECTURES`, or any of scikit-learn's kind. The seeds share the
    split, and the choice of any search.
    """
    jobs, places = [], []
    for classifier, method in zip(classifiers, method_names(classifiers), strict=True):
        for name, data in datasets.items():
            network, draws = _network(data, classifier)
            for repeat, settings in enumerate(data.settings.repeats(seeds)):
                inputs = data.inputs.to_numpy()
                jobs.append(_Job(data.training_set, inputs, classifier, network, settings))
                places.append((repeat, name, method, draws))
    trained = parallel.run(_train_and_judge, jobs, "Training classifiers")
    repeats: list[PredictionsByDataset] = [{name: {} for name in datasets} for _ in range(seeds)]
    for (repeat, name, method, draws), job, run in zip(places, jobs, trained, strict=True):
        state = pd.Series(run[0], datasets[name].inputs.index)
        repeats[repeat][name][method] = Predictions(state, run[1], job.network, draws)
    return repeats


def method_names(classifiers: Sequence[Any]) -> list[str]:
    """What the reports call each classifier, once K-means has given it its labels."""
    names = [f"kmeans-{name_of(classifier)}" for classifier in classifiers]
    if len(set(names)) < len(names):
        raise SlopecastError(f"two classifiers have one name: {', '.join(names)}")
    return names


def _network(data: Dataset, classifier: Any) -> tuple[Network | None, pd.DataFrame | None]:
    """A network's shape, as set or as the search finds it, with the search's draws."""
    if classifier not in ARCHITECTURES:
        return None, None
    if data.settings.search.draws:
        return search(data.training_set, classifier, data.settings)
    return getattr(data.settings, classifier), None


class _Job(NamedTuple):
    """One classifier to train, and the windows that it is then to judge."""

    training_set: TrainingSet
    inputs: np.ndarray
    classifier: Any
    network: Network | None
    settings: Classification


def _train_and_judge(job: _Job) -> tuple[np.ndarray, np.ndarray]:
    """The states and the validation accuracy. Every classifier holds out the same fold."""
    known = job.training_set
    if job.network:
        trainer, curve = train(known, 0, job.classifier, job.network, job.settings)
        return trainer.predict(job.inputs).argmax(axis=1), curve
    held = known.folds == 0
    taught = known.inputs[~held], known.states[~held]
    predict = learned(job.classifier, "classifier", *taught, job.settings.seed)
    states = predict(job.inputs)
    if not np.isin(states, range(known.state_count)).all():
        raise SlopecastError(f"{name_of(job.classifier)} predicted something that is no state")
    accuracy = np.mean(predict(known.inputs[held]) == known.states[held])
    return states.astype(int), np.array([accuracy])
