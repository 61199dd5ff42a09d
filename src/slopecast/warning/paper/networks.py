"""The three classifiers. Each maps a row of inputs to one logit a state."""

from collections.abc import Callable
from typing import Any

from slopecast.neural import BatchNormalization, Convolution, keras
from slopecast.warning.paper.settings import RESNET_WIDTHS, Architecture

layers = keras.layers
MLP_WIDTH = 64


def build(
    architecture: Architecture,
    depth: int,
    inputs: int,
    states: int,
    dropout: float,
    convolution: Callable[..., Any] = Convolution,
    normalization: Callable[..., Any] = BatchNormalization,
) -> keras.Model:
    """An untrained network of `depth` residual blocks or hidden layers."""
    row = keras.Input((inputs,))
    signal = layers.Reshape((inputs, 1))(row)
    if architecture == "resnet":
        features = _resnet(signal, depth, convolution, normalization)
    elif architecture == "lenet":
        features = _lenet(signal, depth, convolution)
    else:
        features = _mlp(row, depth, dropout)
    return keras.Model(row, layers.Dense(states)(features))


def _resnet(
    signal: Any, blocks: int, convolution: Callable[..., Any], normalization: Callable[..., Any]
) -> Any:
    """A stem, then blocks y = relu(F(x) + x). A wider block halves the length and projects x."""

    def normalised(layer: Any, signal: Any) -> Any:
        convolved = layer(signal)
        layer.bias.trainable = False  # the mean is taken out next, so its gradient is zero
        return normalization(momentum=0.9)(convolved)

    signal = layers.ReLU()(normalised(convolution(RESNET_WIDTHS[0], strides=2), signal))
    for width in RESNET_WIDTHS[:blocks]:
        strides = 1 if width == signal.shape[-1] else 2
        residual = layers.ReLU()(normalised(convolution(width, strides=strides), signal))
        residual = normalised(convolution(width), residual)
        shortcut = signal if strides == 1 else layers.Dense(width)(signal[:, ::2])
        signal = layers.ReLU()(residual + shortcut)
    return layers.GlobalAveragePooling1D()(signal)


def _lenet(signal: Any, depth: int, convolution: Callable[..., Any]) -> Any:
    """The first `depth` of: two convolutions with pooling, then dense layers of 120, 84, 32, 32."""
    for filters in (6, 16)[:depth]:
        signal = layers.ReLU()(convolution(filters)(signal))
        signal = layers.AveragePooling1D(2, padding="same")(signal)
    features = layers.Flatten()(signal)
    for units in (120, 84, 32, 32)[: max(0, depth - 2)]:
        features = layers.Dense(units, activation="relu")(features)
    return features


def _mlp(features: Any, depth: int, dropout: float) -> Any:
    for _ in range(depth):
        features = layers.Dropout(dropout)(layers.Dense(MLP_WIDTH, activation="relu")(features))
    return features
