"""The schema of `params.yaml`."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from slopecast.forecasting.paper.settings import (
    Decomposition,
    ForecastSensitivity,
    Periodic,
    Rivals,
    Training,
    Trend,
    Triggers,
)
from slopecast.records.site import Site
from slopecast.schema import Section
from slopecast.warning.paper.settings import Classification, Clustering, WarningSensitivity

SLUG = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
RESERVED_NAMES = ("field", "summary")
NEEDED_KEYS = {
    "forecasting_sites": ("validation_from", "test_from"),
    "warning_sites": ("train_until", "window"),
}
OWN_NAME = re.compile(r"models\.([A-Za-z_]\w*):([A-Za-z_]\w*)")
"""A function of the study's own: the file in its folder `models`, then the function."""


def _own_name(name: str) -> str:
    if not OWN_NAME.fullmatch(name):
        raise ValueError("write models.FILE:FUNCTION for a function in models/FILE.py")
    return name


OwnName = Annotated[str, AfterValidator(_own_name)]


class Comparison(Section):
    """Who else joins the comparison: general forecasters from the `peers` extra, and your own."""

    peers: tuple[Literal["auto-ets", "chronos-2"], ...] = ()
    models: tuple[OwnName, ...] = ()


class ThresholdComparison(Section):
    """What counts as an event, and which warning methods of your own join the comparison."""

    event_mm_per_day: PositiveFloat = 4.4
    methods: tuple[OwnName, ...] = ()


class Outlook(Section):
    """How far to look ahead, from when, and with what. With None, the record decides."""

    horizon: PositiveInt | None = None
    as_of: str | float | None = None
    model: str = "default"
    method: str = "default"

    @field_validator("model", "method")
    @classmethod
    def _built_in_or_own(cls, name: str) -> str:
        return _own_name(name) if "." in name or ":" in name else name


class Export(Section):
    """The formats to write beside each figure's PNG and each table's CSV."""

    pdf: bool = False
    svg: bool = False
    latex: bool = False


class Settings(Section):
    """All of `params.yaml`."""

    sites: dict[str, Site] = Field(min_length=1)
    forecasting_sites: tuple[str, ...] = ()
    warning_sites: tuple[str, ...] = ()
    decomposition: Decomposition = Decomposition()
    trend: Trend = Trend()
    training: Training = Training()
    periodic: Periodic = Periodic()
    rivals: Rivals = Rivals()
    comparison: Comparison = Comparison()
    forecast_sensitivity: ForecastSensitivity = ForecastSensitivity()
    triggers: Triggers = Triggers()
    clustering: Clustering = Clustering()
    classification: Classification = Classification()
    threshold_comparison: ThresholdComparison = ThresholdComparison()
    warning_sensitivity: WarningSensitivity = WarningSensitivity()
    outlook: Outlook = Outlook()
    models: dict[str, dict[str, dict[str, Any]]] = Field(default={})
    """The keyword arguments of the study's own functions, by file and function."""
    export: Export = Export()

    @field_validator("sites")
    @classmethod
    def _slugs(cls, sites: dict[str, Site]) -> dict[str, Site]:
        for name in sites:
            if not SLUG.fullmatch(name) or name in RESERVED_NAMES:
                raise ValueError(
                    f"{name!r} cannot name a site: use a letter, then lower-case letters, digits "
                    "and hyphens, other than 'field' and 'summary'; `label` takes any text"
                )
        return sites

    @model_validator(mode="after")
    def _listed_sites_are_ready(self) -> Self:
        for listing, keys in NEEDED_KEYS.items():
            for name in getattr(self, listing):
                if name not in self.sites:
                    raise ValueError(f"{listing}: {name!r} is not under `sites`")
                given = self.sites[name].model_dump(exclude_unset=True, exclude_none=True)
                if missing := [key for key in keys if key not in given]:
                    raise ValueError(f"sites.{name}.{missing[0]}: needed by a site in {listing}")
        return self
