"""The warning methods by name. Each is imported only when it is asked for."""

from collections.abc import Callable

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.record import Record
from slopecast.registry import Entry, of_kind

Method = Callable[[Record, pd.Timestamp], pd.DataFrame]
"""From a record and the end of its training span to `level` and `velocity_mm_per_day` on
`record.time`. A method that can use official limits also takes `thresholds_mm_per_day`."""

METHODS = {
    "default": Entry("slopecast.warning.default.method:default", "default"),
    "kmeans-resnet": Entry("slopecast.warning.paper.method:KMEANS_RESNET", "network"),
    "kmeans-mlp": Entry("slopecast.warning.paper.method:KMEANS_MLP", "network"),
    "kmeans-lenet": Entry("slopecast.warning.paper.method:KMEANS_LENET", "network"),
    "velocity": Entry("slopecast.warning.rules:velocity_limits", "rule"),
    "velocity-tuned": Entry("slopecast.warning.rules:tuned_velocity_limits", "tuned rule"),
    "tangent-angle": Entry("slopecast.warning.rules:tangent_angle", "rule"),
    "tangent-angle-tuned": Entry("slopecast.warning.rules:tuned_tangent_angle", "tuned rule"),
    "rain": Entry("slopecast.warning.rules:rain_threshold", "rule"),
    "rain-tuned": Entry("slopecast.warning.rules:tuned_rain_threshold", "tuned rule"),
    "onset": Entry("slopecast.warning.rules:onset_test", "rule"),
    "onset-tuned": Entry("slopecast.warning.rules:tuned_onset_test", "tuned rule"),
}
NETWORKS = of_kind(METHODS, "network")
RULES = of_kind(METHODS, "rule", "tuned rule")
TUNED_RULES = of_kind(METHODS, "tuned rule")


def find_method(name: str) -> Method:
    """The method registered as `name`."""
    if name not in METHODS:
        raise SlopecastError(f"unknown method {name!r}; choose from {', '.join(METHODS)}")
    return METHODS[name].load()
