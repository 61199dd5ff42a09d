"""An agency's own action plan, as `params.yaml` states it for a slope or a site."""

import re
from typing import Annotated, Literal, Self

import pandas as pd
from pydantic import AfterValidator, Field, PositiveFloat, field_validator, model_validator

from slopecast.schema import Section

QUANTITIES = {
    "velocity_mm_per_day": "velocity of {} mm/day",
    "movement_mm": "movement of {} mm",
    "rain_mm": "rain of {} mm",
    "water_above_m": "water level up to {} m",
    "water_below_m": "water level down to {} m",
    "drawdown_m_per_day": "drawdown of {} m/day",
}
"""What a rule may limit, and the words for it."""
COLOURS = {
    "green": "#009E73",
    "blue": "#0072B2",
    "yellow": "#F0E442",
    "amber": "#E69F00",
    "orange": "#E69F00",
    "red": "#A11D0B",
    "purple": "#5E3C99",
    "black": "#222222",
    "grey": "#8C8C8C",
}
SPAN = re.compile(r"(\d+(?:\.\d+)?) ?(minute|hour|day|week)s?")


class Rule(Section):
    """One limit. It is met when its quantity reaches it."""

    velocity_mm_per_day: PositiveFloat | None = None
    movement_mm: PositiveFloat | None = None
    rain_mm: PositiveFloat | None = None
    water_above_m: float | None = None
    water_below_m: float | None = None
    drawdown_m_per_day: PositiveFloat | None = None
    within: str | None = None
    """The span over which movement or rain is summed, or a velocity or drawdown is averaged."""

    @model_validator(mode="after")
    def _one_limit(self) -> Self:
        given = [name for name in QUANTITIES if getattr(self, name) is not None]
        if len(given) != 1:
            raise ValueError(f"a rule needs exactly one of {', '.join(QUANTITIES)}")
        if self.within is None and given[0] in ("movement_mm", "rain_mm"):
            raise ValueError(f"{given[0]} needs a span, such as `within: 24 hours`")
        if self.within is not None and given[0].startswith("water"):
            raise ValueError(f"{given[0]} takes no span")
        if self.within is not None and not (SPAN.fullmatch(self.within) and self.span):
            raise ValueError(f"write the span {self.within!r} like '6 hours' or '7 days'")
        return self

    def __str__(self) -> str:
        text = QUANTITIES[self.quantity].format(f"{self.limit:g}")
        if not self.within:
            return text
        summed = self.quantity.endswith("_mm")
        return f"{text} {'in' if summed else 'over'} {self.within}"

    @property
    def quantity(self) -> str:
        """Which of `QUANTITIES` the rule limits."""
        return next(name for name in QUANTITIES if getattr(self, name) is not None)

    @property
    def limit(self) -> float:
        """In the quantity's own unit."""
        return getattr(self, self.quantity)

    @property
    def span(self) -> pd.Timedelta | None:
        """`within` as a length of time."""
        parts = SPAN.fullmatch(self.within or "")
        return pd.Timedelta(**{f"{parts[2]}s": float(parts[1])}) if parts else None


class PlanLevel(Section):
    """A named level of the plan. One without rules holds whenever no other does."""

    name: Annotated[str, Field(coerce_numbers_to_str=True, min_length=1)]
    colour: str = "grey"
    action: str = ""
    rules: tuple[Rule, ...] = ()
    needs: Literal["any", "all"] = "any"
    counts_as: Literal[1, 2, 3] | None = None
    """The warning level that it counts as in the exit code."""

    @field_validator("colour")
    @classmethod
    def _known(cls, colour: str) -> str:
        if colour.lower() not in COLOURS and not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
            raise ValueError(f"use one of {', '.join(COLOURS)}, or a code such as '#CC79A7'")
        return COLOURS.get(colour.lower(), colour)


def _in_rising_order(levels: tuple[PlanLevel, ...]) -> tuple[PlanLevel, ...]:
    if any(not level.rules for level in levels[1:]):
        raise ValueError("list the levels from the lowest; only the first may have no rules")
    if len({level.name for level in levels}) < len(levels):
        raise ValueError("each level needs a name of its own")
    limits: dict[tuple, float] = {}
    for rule in (rule for level in levels if level.needs == "any" for rule in level.rules):
        severity = -rule.limit if rule.quantity == "water_below_m" else rule.limit
        if severity < limits.get((rule.quantity, rule.span), severity):
            raise ValueError(f"list the levels from the lowest; {rule.quantity} goes the other way")
        limits[rule.quantity, rule.span] = severity
    return levels


ActionPlan = Annotated[tuple[PlanLevel, ...], AfterValidator(_in_rising_order)]
"""Its levels, from the lowest."""
