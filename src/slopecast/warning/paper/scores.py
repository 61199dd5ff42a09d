"""How well a classifier matches the K-means states (section 2.5), beside the majority class."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from sklearn import metrics

from slopecast.evaluation.repeats import by_repeat
from slopecast.evaluation.significance import against_first, time_blocks
from slopecast.warning.paper.classify import Dataset, Predictions, PredictionsByDataset

PUBLISHED = pd.DataFrame(
    {"accuracy": [0.981, 0.993], "precision": [0.971, 0.993], "recall": [0.871, 0.925]},
    pd.Index(["Zhongma", "Shangmao"], name="published for"),
)
"""The paper's ResNet scores. The data behind them are not public."""


def predictions(data: Dataset, all_predictions: Mapping[str, Predictions]) -> pd.DataFrame:
    """Every window's state according to each classifier, and the commonest training state."""
    states = pd.DataFrame({name: prediction.state for name, prediction in all_predictions.items()})
    return states.assign(majority=np.bincount(data.training_set.states).argmax())


def confusion(data: Dataset, predicted: pd.Series) -> pd.DataFrame:
    """Test windows counted by K-means state (rows) and predicted state (columns)."""
    states = data.states.centroids.index
    counts = np.zeros((len(states), len(states)), int)
    if len(data.test):
        actual = data.states.state[data.test]
        counts = metrics.confusion_matrix(actual, predicted[data.test], labels=states)
    return pd.DataFrame(counts, states, states)


def agreement(actual: pd.Series, predicted: pd.Series) -> dict[str, float]:
    """Accuracy, and precision and recall averaged over the states that actually occur.

    A state that occurs and is never predicted counts as a precision of zero.
    """
    if actual.empty:
        return dict.fromkeys(("accuracy", "precision", "recall"), np.nan)
    precision, recall, _, _ = metrics.precision_recall_fscore_support(
        actual, predicted, labels=np.unique(actual), average="macro", zero_division=0
    )
    accuracy = metrics.accuracy_score(actual, predicted)
    return {"accuracy": accuracy, "precision": precision, "recall": recall}


def classifier_scores(
    datasets: Mapping[str, Dataset], repeats: Sequence[PredictionsByDataset]
) -> pd.DataFrame:
    """`agreement` on the test windows and `validation_accuracy`, by protocol, method and repeat."""
    tables = []
    for all_predictions in repeats:
        rows = {}
        for protocol, data in datasets.items():
            for name, states in predictions(data, all_predictions[protocol]).items():
                rows[protocol, name] = agreement(data.states.state[data.test], states[data.test])
            for name, prediction in all_predictions[protocol].items():
                rows[protocol, name]["validation_accuracy"] = prediction.validation_accuracy.max()
        tables.append(pd.DataFrame(rows).T.rename_axis(["protocol", "method"]))
    return by_repeat(tables)


def resnet_against_others(
    datasets: Mapping[str, Dataset], repeats: Sequence[PredictionsByDataset]
) -> dict[str, pd.DataFrame]:
    """By protocol, the test of ResNet's wrong windows against each other classifier's.

    A protocol that has no test window is left out.
    """
    tests = {}
    for protocol, data in datasets.items():
        if data.test.empty:
            continue
        actual, windows = data.states.state[data.test], data.states.windows
        tables = [predictions(data, each[protocol]).loc[data.test] for each in repeats]
        wrong = {
            name: np.array([each[name] != actual for each in tables], float) for name in tables[0]
        }
        last_reading = pd.Series(windows.displacement.index.get_indexer(data.test))
        blocks = time_blocks(last_reading - windows.size, last_reading, len(wrong) - 1)
        tests[protocol] = against_first(wrong, blocks)
    return tests


def windows_by_state(datasets: Mapping[str, Dataset]) -> pd.DataFrame:
    """How many training and test windows each state has."""
    counts = {
        protocol: pd.DataFrame(
            {
                "training": data.states.state[data.training].value_counts(),
                "test": data.states.state[data.test].value_counts(),
            },
            data.states.centroids.index,
        )
        for protocol, data in datasets.items()
    }
    return pd.concat(counts, names=["protocol"]).fillna(0).astype(int)
