"""The network's arithmetic, written once for NumPy, which forecasts, and TensorFlow, which trains.

The network gives no movement itself. It gives weights for movements that were measured:

    forecast = last reading + a (position - last reading) + lead Σ gᵢ speedᵢ + Σ hⱼ furtherⱼ

The position and each speedᵢ are weighted means of the `Questions`' measures, chosen once for each
origin. The factors a, g and h, and the widths of the interval, are chosen for each lead.
"""

from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from slopecast.forecasting.default.network.questions import Questions

WEIGHTS_FILE = "weights.npz"
MIXTURES = 3
"""Weighted speeds, such as the present one, the recent one and that of the long run."""
FURTHER_SCALE = 0.2
"""The further movements start small, so training begins from plain extrapolation."""

Weights = dict[str, Any]


@cache
def shipped_networks() -> list[Weights]:
    """As `make estimator` wrote them."""
    with (files(__package__) / WEIGHTS_FILE).open("rb") as file, np.load(file) as stored:
        stacked = {name: stored[name].astype(float) for name in stored.files}
    return [dict(zip(stacked, each, strict=True)) for each in zip(*stacked.values(), strict=True)]


def answer(
    questions: Questions, weights: Weights, ops: Any = np, doubt: float = 0
) -> tuple[Any, Any, Any]:
    """The movement in mm by origin and lead, and how far the 90% interval reaches below and above.

    `ops` is NumPy, or Keras' namespace of the same functions. Sliding that is only `doubt` times
    the reach below is halved, and less is all but dropped.
    """

    def layer(name: str, values: Any) -> Any:
        return values @ weights[name] + weights[f"{name}_bias"]

    def relu(values: Any) -> Any:
        return ops.maximum(values, 0)

    def weighted_mean(name: str, values: Any) -> Any:
        logits = layer(name, state)
        shares = ops.exp(logits - ops.max(logits, axis=1, keepdims=True))
        return ops.sum(shares * values, axis=1, keepdims=True) / ops.sum(shares, 1, keepdims=True)

    inputs = (questions.inputs - weights["centre"]) / weights["spread"]
    state = relu(layer("second", relu(layer("first", inputs))))
    state = state + relu(layer("third", state))
    speeds = [weighted_mean(f"speed_{number}", questions.speeds) for number in range(MIXTURES)]
    position = weighted_mean("position", questions.offsets_mm + questions.lags_days * speeds[0])

    by_lead = relu(layer("lead", questions.lead_inputs) + layer("origin", state)[:, None])
    outputs = layer("output", relu(layer("joint", by_lead)))
    slid = FURTHER_SCALE * ops.sum(outputs[:, :, 1 + MIXTURES : -2] * questions.further_mm, axis=2)
    for number, speed in enumerate(speeds):
        slid = slid + ops.exp(outputs[:, :, 1 + number]) / MIXTURES * speed * questions.lead_days
    below, above = (questions.unit_mm * ops.exp(outputs[:, :, side]) for side in (-2, -1))
    if doubt:
        slid = slid * slid**2 / (slid**2 + (doubt * below) ** 2)
    return (1 + outputs[:, :, 0]) * position + slid, below, above
