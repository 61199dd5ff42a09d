"""The choices that paper 1 leaves open. `params.yaml` explains each."""

from typing import Any, Literal

import pywt
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator

from slopecast.schema import Section, Seeded


class Decomposition(Section):
    """Wavelet denoising and VMD."""

    wavelet: str = "coif1"
    wavelet_levels: NonNegativeInt = 2
    wavelet_rule: Literal["hard", "garrote", "soft", "zero"] = "garrote"
    wavelet_threshold: Literal["sure", "universal"] = "sure"
    modes: int = Field(default=3, ge=2, le=10)
    bandwidth_penalty: PositiveFloat = 2000.0
    residual: Literal["periodic", "noise"] = "periodic"
    window: int = Field(default=240, ge=24, le=2000)

    @field_validator("wavelet")
    @classmethod
    def _known(cls, name: str) -> str:
        if name not in pywt.wavelist(kind="discrete"):
            raise ValueError("not one of PyWavelets' discrete wavelets, such as db4 or sym5")
        return name


class Trend(Section):
    """Double exponential smoothing. A weight left as None is fitted."""

    alpha: float | None = Field(default=None, ge=0, le=1)
    gamma: float | None = Field(default=None, ge=0, le=1)


class Training(Section):
    """What the three hybrids share."""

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
    """The extreme learning machine and its swarm."""

    neurons: PositiveInt = 12
    ridge: PositiveFloat = 0.1
    swarm: Swarm = Swarm()


class Rivals(Seeded):
    """LSSVM, tuned by a swarm, and CNN-GRU, tuned over its widths and epochs."""

    swarm: Swarm = Swarm(particles=15, iterations=20)
    widths: tuple[PositiveInt, ...] = Field(default=(8, 32), min_length=1)
    epochs: PositiveInt = 400
    patience: PositiveInt = 60
    learning_rate: PositiveFloat = 0.01


class Variant(Section):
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

    variants: tuple[Variant, ...] = (
        Variant(name="no denoising", changes={"wavelet_levels": 0}),
        Variant(name="1 level shrunk", changes=_db4(1, wavelet_threshold="universal")),
        Variant(name="1 level dropped", changes=_db4(1, wavelet_rule="zero")),
        Variant(name="2 levels dropped", changes=_db4(2, wavelet_rule="zero")),
        Variant(name="3 levels dropped", changes=_db4(3, wavelet_rule="zero")),
        Variant(
            name="VMD's residual dropped",
            changes={"modes": 2, "bandwidth_penalty": 500.0, "residual": "noise"},
        ),
    )


class Triggers(Section):
    """The search for a level threshold and for the span of rain."""

    resamples: int = Field(default=499, ge=19)
    significance: float = Field(default=0.05, gt=0, lt=1)
    longest_rain_days: int = Field(default=90, ge=2)
    seed: NonNegativeInt = 0
