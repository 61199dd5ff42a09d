"""Paper 1's parts, and the choices that it leaves open. `params.yaml` explains each."""

import re
from typing import Annotated, Any, Literal

import pywt
from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
)

from slopecast.parts import one_of
from slopecast.schema import Section, Seeded

DECOMPOSITIONS = ("vmd", "emd", "ceemdan", "stl", "hp", "moving-average", "none")
LEARNERS = ("elm", "lssvm", "svr", "ridge", "lstm", "cnn-gru")
INPUTS = ("six", "no-rain", "no-water-level", "no-drivers")
OPTIMISERS = ("pso", "random", "none")

TWO_MODES = {"modes": 2, "bandwidth_penalty": 500.0, "residual": "noise"}
"""VMD as the paper words it: one mode is the trend, and the other the periodic part."""
DEPARTURES: dict[str, dict[str, dict[str, Any]]] = {
    "the periodic part itself as target": {"training": {"target": "level"}},
    "the pseudo-inverse, with no ridge": {"periodic": {"ridge": 0.0}},
    "two modes, residual dropped": {"decomposition": TWO_MODES},
}
"""Where our defaults differ from the paper's text, each with the settings that follow the text."""


class Decomposition(Section):
    """How the readings are denoised, and split into a trend and a periodic part."""

    denoiser: Annotated[Any, one_of("wavelet", "none")] = "wavelet"
    method: Annotated[Any, one_of(*DECOMPOSITIONS)] = "vmd"
    wavelet: str = "coif1"
    wavelet_levels: NonNegativeInt = 2
    wavelet_rule: Literal["hard", "garrote", "soft", "zero"] = "garrote"
    wavelet_threshold: Literal["sure", "universal"] = "sure"
    modes: int = Field(default=3, ge=2, le=10)
    bandwidth_penalty: PositiveFloat = 2000.0
    residual: Literal["periodic", "noise"] = "periodic"
    period: int | None = Field(default=None, ge=2)
    trials: PositiveInt = 20
    seed: NonNegativeInt = 0
    window: int = Field(default=240, ge=24, le=2000)

    @field_validator("wavelet")
    @classmethod
    def _known(cls, name: str) -> str:
        if name not in pywt.wavelist(kind="discrete"):
            raise ValueError("not one of PyWavelets' discrete wavelets, such as db4 or sym5")
        return name


class Trend(Section):
    """How the trend is extended. A weight of the smoothing that is left as None is fitted."""

    method: Annotated[Any, one_of("des", "last-slope")] = "des"
    alpha: float | None = Field(default=None, ge=0, le=1)
    gamma: float | None = Field(default=None, ge=0, le=1)


class Training(Section):
    """What the three hybrids share."""

    inputs: Annotated[Any, one_of(*INPUTS)] = "six"
    target: Literal["change", "level"] = "change"
    horizon: int = Field(default=3, ge=1, le=366)
    refit_every: PositiveInt = 12
    refit_share: float = Field(default=0.1, ge=0, le=1)
    history: int = Field(default=500, ge=12, le=2000)
    validation_share: float = Field(default=0.25, gt=0, le=0.5)
    seeds: PositiveInt = 5


class Swarm(Section):
    """Particle swarm optimisation, with Clerc and Kennedy's constriction values."""

    particles: int = Field(default=30, ge=2)
    iterations: PositiveInt = 60
    inertia: float = Field(default=0.729, ge=0, lt=1)
    cognitive: PositiveFloat = 1.494
    social: PositiveFloat = 1.494


class Periodic(Seeded):
    """The learner and its optimiser; then the extreme learning machine's own settings."""

    learner: Annotated[Any, one_of(*LEARNERS, estimators=True)] = "elm"
    optimiser: Annotated[Any, one_of(*OPTIMISERS)] = "pso"
    neurons: PositiveInt = 12
    ridge: NonNegativeFloat = 0.1
    swarm: Swarm = Swarm()


class Rivals(Seeded):
    """The other learners: the swarm of those with few numbers to find, and the networks."""

    swarm: Swarm = Swarm(particles=15, iterations=20)
    widths: tuple[PositiveInt, ...] = Field(default=(8, 32), min_length=1)
    epochs: PositiveInt = 400
    patience: PositiveInt = 60
    learning_rate: PositiveFloat = 0.01


class HybridSettings(Section):
    """The sections of `params.yaml` that make a hybrid."""

    decomposition: Decomposition = Decomposition()
    trend: Trend = Trend()
    training: Training = Training()
    periodic: Periodic = Periodic()
    rivals: Rivals = Rivals()


class Variant(Section):
    """The study's hybrid with some settings changed, and its name and colour in the reports."""

    name: str = Field(min_length=1)
    colour: str | None = None
    changes: dict[str, Any]

    @field_validator("changes")
    @classmethod
    def _possible(cls, changes: dict[str, Any]) -> dict[str, Any]:
        HybridSettings().changed(changes)
        if shared := {"horizon", "seeds"} & set(changes.get("training", ())):
            raise ValueError(f"training.{min(shared)} is the same for all that are compared")
        return changes

    @field_validator("colour")
    @classmethod
    def _hexadecimal(cls, colour: str | None) -> str | None:
        if colour is not None and not re.fullmatch("#[0-9A-Fa-f]{6}", colour):
            raise ValueError("write it in quotes, as in '#882255'")
        return colour


ABLATIONS = (
    Variant(
        name="without the swarm", colour="#882255", changes={"periodic": {"optimiser": "none"}}
    ),
    Variant(
        name="without rain and water level",
        colour="#999933",
        changes={"training": {"inputs": "no-drivers"}},
    ),
)


class Denoising(Section):
    """Another way to denoise: its name, and the keys of `decomposition` that it changes."""

    name: str
    changes: dict[str, Any]

    @field_validator("changes")
    @classmethod
    def _possible(cls, changes: dict[str, Any]) -> dict[str, Any]:
        Decomposition.checked(changes)
        return changes


def _db4(levels: int, **changes: str) -> dict[str, Any]:
    return {"wavelet": "db4", "wavelet_levels": levels, **changes}


class ForecastSensitivity(Section):
    """What the paper's few words on denoising could mean, from no smoothing to a great deal."""

    variants: tuple[Denoising, ...] = (
        Denoising(name="no denoising", changes={"wavelet_levels": 0}),
        Denoising(name="1 level shrunk", changes=_db4(1, wavelet_threshold="universal")),
        Denoising(name="1 level dropped", changes=_db4(1, wavelet_rule="zero")),
        Denoising(name="2 levels dropped", changes=_db4(2, wavelet_rule="zero")),
        Denoising(name="3 levels dropped", changes=_db4(3, wavelet_rule="zero")),
        Denoising(
            name="VMD's residual dropped",
            changes=TWO_MODES,
        ),
    )


class Triggers(Section):
    """The search for a level threshold and for the span of rain."""

    resamples: int = Field(default=499, ge=19)
    significance: float = Field(default=0.05, gt=0, lt=1)
    longest_rain_days: int = Field(default=90, ge=2)
    seed: NonNegativeInt = 0
