"""The warning methods by name. Each is imported only when it is asked for."""

from collections.abc import Callable
from pkgutil import resolve_name

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.records.record import Record

Method = Callable[[Record, pd.Timestamp], pd.DataFrame]
"""From a record and the end of its training span to `level` and `velocity_mm_per_day` on
`record.time`. A method that can use official limits also takes `thresholds_mm_per_day`."""

METHODS = {
    "default": "slopecast.warning.default.method:default",
    "kmeans-resnet": "slopecast.warning.paper.method:KMEANS_RESNET",
    "kmeans-mlp": "slopecast.warning.paper.method:KMEANS_MLP",
    "kmeans-lenet": "slopecast.warning.paper.method:KMEANS_LENET",
    "velocity": "slopecast.warning.rules:velocity_limits",
    "velocity-tuned": "slopecast.warning.rules:tuned_velocity_limits",
    "tangent-angle": "slopecast.warning.rules:tangent_angle",
    "tangent-angle-tuned": "slopecast.warning.rules:tuned_tangent_angle",
    "rain": "slopecast.warning.rules:rain_threshold",
    "rain-tuned": "slopecast.warning.rules:tuned_rain_threshold",
    "onset": "slopecast.warning.rules:onset_test",
    "onset-tuned": "slopecast.warning.rules:tuned_onset_test",
}
RULES = tuple(name for name, home in METHODS.items() if ".rules:" in home)


def find_method(name: str) -> Method:
    """The method registered as `name`."""
    if name not in METHODS:
        raise SlopecastError(f"unknown method {name!r}; choose from {', '.join(METHODS)}")
    return resolve_name(METHODS[name])
