"""The schema of `params.yaml`."""

import re
from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, field_validator, model_validator

from slopecast.forecasting.paper.settings import (
    Decomposition,
    Periodic,
    Rivals,
    Training,
    Trend,
    Triggers,
)
from slopecast.records.site import Site
from slopecast.schema import Section
from slopecast.warning.paper.settings import Classification, Clustering

SLUG = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
RESERVED_NAMES = ("field", "summary")
NEEDED_KEYS = {
    "forecasting_sites": ("validation_from", "test_from"),
    "warning_sites": ("train_until", "window"),
}


class Comparison(Section):
    """Which general forecasters join the comparison. They need the `peers` extra."""

    peers: tuple[Literal["auto-ets", "chronos-2"], ...] = ()


class ThresholdComparison(Section):
    """What counts as an event."""

    event_mm_per_day: PositiveFloat = 4.4


class Outlook(Section):
    """How far to look ahead, and from when. With None, both follow from the record."""

    horizon: PositiveInt | None = None
    as_of: str | float | None = None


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
    triggers: Triggers = Triggers()
    clustering: Clustering = Clustering()
    classification: Classification = Classification()
    threshold_comparison: ThresholdComparison = ThresholdComparison()
    outlook: Outlook = Outlook()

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
