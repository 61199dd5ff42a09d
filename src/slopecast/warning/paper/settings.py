"""Paper 2's settings, and the choices it leaves open. `params.yaml` explains each."""

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from slopecast.parts import one_of
from slopecast.schema import Section, Seeded

Architecture = Literal["resnet", "mlp", "lenet"]
Optimizer = Literal["sgd", "adagrad", "rmsprop", "adam"]
RESNET_WIDTHS = (8, 16, 16, 32, 32, 32)
"""The filters of each residual block. The paper gives none."""
TO_THE_LETTER: dict[str, dict[str, Any]] = {
    "clustering": {"acceleration": True, "states": 4, "resting": "slowest"},
    "classification": {"changes": "first", "epochs": 1500, "patience": 100},
}
"""The settings that follow the paper's text wherever our defaults depart from it."""


class Clustering(Section):
    """Windows and K-means. With `states` None, the elbow chooses K."""

    step: PositiveInt = 2
    acceleration: bool = False
    states: int | None = Field(default=None, ge=2, le=12)
    resting: Literal["within-noise", "slowest"] = "within-noise"
    most_states: int = Field(default=10, ge=3, le=12)
    seed: NonNegativeInt = 0


class Network(Section):
    """One point of the paper's search space. `depth` counts residual blocks or hidden layers."""

    depth: int = Field(ge=1, le=6)
    learning_rate: PositiveFloat
    batch_size: PositiveInt = 32
    optimizer: Optimizer = "adam"


class Search(Section):
    """Random search. With no draws, the networks are used as set."""

    draws: NonNegativeInt = 0
    folds: int = Field(default=5, ge=2, le=10)
    drop_early: bool = True


class Classification(Seeded):
    """Inputs, networks and training. The networks default to the paper's winners."""

    changes: Literal["latest", "first"] = "latest"
    changes_from: Literal["previous", "start"] = "previous"
    grey_resolution: float = Field(default=0.5, gt=0, le=1)
    grey_minimum: float = Field(default=0.6, ge=0, lt=1)
    test_share: float = Field(default=0.3, gt=0, lt=1)
    epochs: PositiveInt = 300
    patience: PositiveInt = 15
    dropout: float = Field(default=0.5, ge=0, lt=1)
    resnet: Network = Network(depth=4, learning_rate=0.01)
    mlp: Network = Network(depth=3, learning_rate=0.01)
    lenet: Network = Network(depth=5, learning_rate=0.001)
    classifiers: tuple[Annotated[Any, one_of(estimators=True)], ...] = ()
    search: Search = Search()
    seeds: PositiveInt = 3


class WarningSensitivity(Section):
    """The other levels of noise at which a simulated site is run, and the K to run with."""

    noise_mm: tuple[PositiveFloat, ...] = (0.25, 0.5, 2.0)
    states: int = Field(default=4, ge=2, le=12)
