"""Deformation states by K-means (the paper's section 2.2), and their warning levels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slopecast.errors import TooShort
from slopecast.warning.paper.settings import Clustering
from slopecast.warning.paper.windows import Windows

NOISE_TAIL = 0.025
"""The share of windows that the noise may push beyond its reach, each way: two deviations."""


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


def levels_of(count: int, resting: int = 1) -> np.ndarray:
    """Level 0 for the `resting` slowest of `count` states, and the others spread up to level 3.

    >>> [levels_of(count).tolist() for count in (2, 3, 4, 6)]
    [[0, 3], [0, 2, 3], [0, 1, 2, 3], [0, 1, 2, 2, 3, 3]]
    >>> levels_of(4, resting=2).tolist()
    [0, 0, 2, 3]
    """
    above_rest = (np.arange(count) - resting + 1).clip(0)
    return np.ceil(3 * above_rest / (count - resting)).astype(int)


def resting_states(centres: np.ndarray, velocities: pd.Series) -> int:
    """How many of the states, with these rising centres, cannot be told from standing still.

    A slide does not move uphill, so negative velocities show the reach of the noise, and it
    reaches as far the other way. Rest is the state nearest to zero and all within that reach.
    The fastest state is never rest, since every faster window to come will fall into it.
    """
    reach = -velocities.quantile(NOISE_TAIL)
    resting = max(np.abs(centres).argmin() + 1, (centres <= reach).sum())
    return int(min(resting, len(centres) - 1))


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
    # With `most_states` at 1 the curve is not wanted, and only the K in use is fitted.
    counts = range(1, most + 1) if settings.most_states > 1 else [most]
    fits = {k: KMeans(k, n_init=5, random_state=settings.seed).fit(learned) for k in counts}
    sse = pd.Series({count: fit.inertia_ for count, fit in fits.items()}).rename_axis("states")
    chosen = fits[settings.states or elbow(sse)]
    order = chosen.cluster_centers_[:, 0].argsort()
    centroids = pd.DataFrame(
        scaler.inverse_transform(chosen.cluster_centers_[order]), columns=features.columns
    )
    velocities = features.loc[windows.learned, "velocity_mm_per_day"]
    within_noise = resting_states(centroids["velocity_mm_per_day"].to_numpy(), velocities)
    resting = within_noise if settings.resting == "within-noise" else 1
    centroids = centroids.assign(level=levels_of(len(order), resting)).rename_axis("state")
    state = order.argsort()[chosen.predict(scaler.transform(features))]
    return States(
        windows, pd.Series(state, features.index, name="state"), centroids, sse.rename("sse")
    )
