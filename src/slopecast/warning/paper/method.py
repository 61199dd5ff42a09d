"""Paper 2 from end to end as a warning method, under the forward protocol."""

from collections.abc import Mapping
from typing import Annotated, Any

import pandas as pd
from pydantic import Field

from slopecast.parts import one_of
from slopecast.records.record import Record
from slopecast.schema import Section
from slopecast.warning.paper.classify import ARCHITECTURES, PredictionsByDataset, classify, dataset
from slopecast.warning.paper.settings import Classification, Clustering
from slopecast.warning.paper.states import States, find_states
from slopecast.warning.paper.windows import SHORTEST_WINDOW, forward_windows, suited_size


class _Settings(Section):
    classifier: Annotated[Any, one_of(*ARCHITECTURES, estimators=True)] = "resnet"
    window: int | None = Field(default=None, ge=SHORTEST_WINDOW)
    clustering: Clustering = Clustering()
    classification: Classification = Classification()


class KMeansClassifier:
    """Paper 2's method: K-means labels the training windows, and a classifier learns the labels.

    Parameters
    ----------
    classifier
        "resnet", "mlp", "lenet", or any scikit-learn classifier.
    window
        The readings in a window. By default 48 on hourly records, and 19 on daily ones.
    settings
        Any others, by their sections in `params.yaml`: `{"clustering": {"states": 4}}`.

    Returns
    -------
    A `method` for `warn`.
    """

    def __init__(
        self,
        classifier: Any = "resnet",
        window: int | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        given = {"classifier": classifier, "window": window}
        self.settings = _Settings().changed({**(settings or {}), **given})

    def __call__(self, record: Record, train_until: pd.Timestamp) -> pd.DataFrame:
        """The level and window velocity at every time."""
        settings = self.settings
        size = settings.window or suited_size(record.until(train_until))
        windows = forward_windows(record, size, settings.clustering.step, train_until)
        states = find_states(windows, settings.clustering)
        datasets = {"forward": dataset(record, states, "forward", settings.classification)}
        (trained,) = classify(datasets, [settings.classifier])
        (prediction,) = trained["forward"].values()
        return as_levels(states, prediction.state)


def as_levels(states: States, state: pd.Series) -> pd.DataFrame:
    """States as levels on the record's grid, missing where a window had too few readings."""
    velocity = states.windows.motion["velocity_mm_per_day"]
    return pd.concat([states.level(state), velocity], axis=1).reindex(
        states.windows.displacement.index
    )


def classifier_levels(
    states: Mapping[str, States], all_predictions: PredictionsByDataset
) -> dict[str, pd.DataFrame]:
    """Each classifier's levels by its name: forward first, then marked "(paper protocol)"."""
    return {
        f"{name}{mark}": as_levels(states[protocol], prediction.state)
        for protocol, mark in (("forward", ""), ("paper", " (paper protocol)"))
        for name, prediction in all_predictions[protocol].items()
    }


KMEANS_RESNET = KMeansClassifier("resnet")
KMEANS_MLP = KMeansClassifier("mlp")
KMEANS_LENET = KMeansClassifier("lenet")
