"""Deformation states by K-means (the paper's section 2.2), and their warning levels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.warning.paper.settings import Clustering
from slopecast.warning.paper.windows import Windows


@dataclass(frozen=True)
class States:
    """Windows and the state of each. States are numbered from the slowest."""

    windows: Windows
    state: pd.Series
    centroids: pd.DataFrame
    """For each state: its centre in the features' own units, and its warning `level`."""
    sse: pd.Series
    """The sum of squared errors for each K tried."""

    def level(self, state: pd.Series) -> pd.Series:
        """The warning level of each state."""
        return state.map(self.centroids["level"]).astype("Int64").rename("level")


def elbow(sse: pd.Series) -> int:
    """The K, of at least 2, that lies furthest below the chord from the first K to the last.

    >>> elbow(pd.Series([100, 60, 25, 5, 4, 3, 2], range(1, 8)))
    4
    """
    chord = np.linspace(sse.iloc[0], sse.iloc[-1], len(sse))
    return int((chord - sse).iloc[1:].idxmax())


def levels_of(count: int) -> np.ndarray:
    """Spread `count` states over levels 0 to 3; only the slowest is level 0.

    >>> [levels_of(count).tolist() for count in (2, 3, 4, 6)]
    [[0, 3], [0, 2, 3], [0, 1, 2, 3], [0, 1, 2, 2, 3, 3]]
    """
    return np.ceil(np.arange(count) * 3 / (count - 1)).astype(int)


def find_states(windows: Windows, settings: Clustering) -> States:
    """Scale the features to [0, 1], cluster the learned windows, and place all the others."""
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import MinMaxScaler

    features = windows.motion.iloc[:, : 1 + settings.acceleration]
    scaler = MinMaxScaler()
    learned = scaler.fit_transform(features.loc[windows.learned].round(9))
    distinct = len(np.unique(learned, axis=0))
    if distinct < (settings.states or 2):
        raise TooShort("the training windows have too few different velocities to form states")
    most = min(max(settings.most_states, settings.states or 0), distinct)
    fits = {
        count: KMeans(count, n_init=5, random_state=settings.seed).fit(learned)
        for count in range(1, most + 1)
    }
    sse = pd.Series({count: fit.inertia_ for count, fit in fits.items()}).rename_axis("states")
    chosen = fits[settings.states or elbow(sse)]
    order = chosen.cluster_centers_[:, 0].argsort()
    centroids = pd.DataFrame(
        scaler.inverse_transform(chosen.cluster_centers_[order]), columns=features.columns
    )
    centroids = centroids.assign(level=levels_of(len(order))).rename_axis("state")
    state = order.argsort()[chosen.predict(scaler.transform(features))]
    return States(
        windows, pd.Series(state, features.index, name="state"), centroids, sse.rename("sse")
    )
