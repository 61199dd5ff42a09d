"""The schema of `params.yaml`."""

import re
from collections import Counter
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
    ABLATIONS,
    Decomposition,
    ForecastSensitivity,
    Periodic,
    Rivals,
    Training,
    Trend,
    Triggers,
    Variant,
)
from slopecast.parts import OWN_NAME
from slopecast.records.action_plan import ActionPlan
from slopecast.records.site import Name, Site
from slopecast.schema import Section
from slopecast.warning.paper.settings import Classification, Clustering, WarningSensitivity

SLUG = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
RESERVED_NAMES = ("field", "summary")
NEEDED_KEYS = {
    "forecasting_sites": ("validation_from", "test_from"),
    "warning_sites": ("train_until", "window"),
}


def _own_name(name: str) -> str:
    if not OWN_NAME.fullmatch(name):
        raise ValueError("write models.FILE:FUNCTION for a function in models/FILE.py")
    return name


OwnName = Annotated[str, AfterValidator(_own_name)]


class Comparison(Section):
    """Who else joins the comparison: variants of the hybrid, general forecasters, and your own."""

    peers: tuple[Literal["auto-ets", "chronos-2"], ...] = ()
    models: tuple[OwnName, ...] = ()
    variants: tuple[Variant, ...] = ABLATIONS

    @field_validator("variants")
    @classmethod
    def _told_apart(cls, variants: tuple[Variant, ...]) -> tuple[Variant, ...]:
        for key in ("name", "colour"):
            values = Counter(
                getattr(each, key).casefold() for each in variants if getattr(each, key)
            )
            if twice := [value for value, count in values.items() if count > 1]:
                raise ValueError(f"two variants have the {key} {twice[0]!r}")
        return variants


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

    @field_validator("as_of")
    @classmethod
    def _a_fixed_time(cls, time: str | float | None) -> str | float | None:
        if isinstance(time, str) and not time.strip()[:1].isdigit():
            raise ValueError(
                "give a date, since `dvc repro` never reads the clock; "
                "for the present, run `slopecast status`"
            )
        return time


class Export(Section):
    """The formats to write beside each figure's PNG and each table's CSV."""

    pdf: bool = False
    svg: bool = False
    latex: bool = False


class SlopeKeys(Section):
    """A named group of sites, with the plan that holds for them."""

    sites: tuple[str, ...] = Field(min_length=1)
    label: Name | None = None
    confirm: PositiveInt = 1
    """How many stations must reach a level for the slope to have it."""
    action_plan: ActionPlan = ()


class Settings(Section):
    """All of `params.yaml`."""

    sites: dict[str, Site]
    stations: dict[str, Site] = Field(default={})
    """Sites that have no stages of their own, and are reported only with their slope."""
    slopes: dict[str, SlopeKeys] = Field(default={})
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

    @property
    def every_site(self) -> dict[str, Site]:
        """Those with stages of their own, and those without."""
        return self.sites | self.stations

    @field_validator("sites", "stations", "slopes")
    @classmethod
    def _slugs(cls, sites: dict[str, Any]) -> dict[str, Any]:
        for name in sites:
            if not SLUG.fullmatch(name) or name in RESERVED_NAMES:
                raise ValueError(
                    f"{name!r} cannot name a site or slope: use a letter, then lower-case "
                    "letters, digits and hyphens, other than 'field' and 'summary'; "
                    "`label` takes any text"
                )
        return sites

    @model_validator(mode="after")
    def _slopes_are_whole(self) -> Self:
        names = Counter([*self.sites, *self.stations, *self.slopes])
        if not self.every_site:
            raise ValueError("sites: a study needs at least one")
        if twice := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"{twice[0]!r} names more than one site, station or slope")
        members = Counter(site for slope in self.slopes.values() for site in slope.sites)
        for name, slope in self.slopes.items():
            if unknown := set(slope.sites) - set(self.every_site):
                raise ValueError(
                    f"slopes.{name}: {min(unknown)!r} is not under `sites` or `stations`"
                )
            if repeated := [site for site in slope.sites if members[site] > 1]:
                raise ValueError(f"slopes.{name}: {repeated[0]!r} is listed more than once")
        if loose := set(self.stations) - set(members):
            raise ValueError(f"stations.{min(loose)}: list it in a slope, or move it to `sites`")
        return self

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
