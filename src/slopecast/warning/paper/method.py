"""Paper 2 from end to end as a warning method, under the forward protocol."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from slopecast.records.record import Record
from slopecast.warning.paper.classify import PredictionsByDataset, classify, dataset
from slopecast.warning.paper.settings import Architecture, Classification, Clustering
from slopecast.warning.paper.states import States, find_states
from slopecast.warning.paper.windows import forward_windows, suited_size


@dataclass(frozen=True)
class KMeansNetwork:
    """K-means labels the training windows, and a network learns the labels."""

    architecture: Architecture
    window: int | None = None
    clustering: Clustering = field(default_factory=Clustering)
    classification: Classification = field(default_factory=Classification)

    def __call__(self, record: Record, train_until: pd.Timestamp) -> pd.DataFrame:
        """The level and window velocity at every time."""
        size = self.window or suited_size(record.until(train_until))
        windows = forward_windows(record, size, self.clustering.step, train_until)
        states = find_states(windows, self.clustering)
        datasets = {"forward": dataset(record, states, "forward", self.classification)}
        trained = classify(datasets, self.classification, [self.architecture])
        (prediction,) = trained["forward"].values()
        return as_levels(states, prediction.state)


def as_levels(states: States, state: pd.Series) -> pd.DataFrame:
    """States as levels on the record's grid, missing where a window had too few readings."""
    velocity = states.windows.motion["velocity_mm_per_day"]
    return pd.concat([states.level(state), velocity], axis=1).reindex(
        states.windows.displacement.index
    )


def network_levels(
    states: Mapping[str, States], all_predictions: PredictionsByDataset
) -> dict[str, pd.DataFrame]:
    """Each network's levels by its name: forward first, then marked "(paper protocol)"."""
    return {
        f"{name}{mark}": as_levels(states[protocol], prediction.state)
        for protocol, mark in (("forward", ""), ("paper", " (paper protocol)"))
        for name, prediction in all_predictions[protocol].items()
    }


KMEANS_RESNET = KMeansNetwork("resnet")
KMEANS_MLP = KMeansNetwork("mlp")
KMEANS_LENET = KMeansNetwork("lenet")
