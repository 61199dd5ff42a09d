"""The base of every settings section: frozen, typed, and closed to unknown keys."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from slopecast.errors import SlopecastError


class Section(BaseModel):
    """A group of settings with defaults and bounds."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Build the section, or raise one line that names each faulty key."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise SlopecastError("; ".join(map(_describe, error.errors()))) from None

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """These settings with some of them changed, at any depth."""
        return self.checked(merged(self, changes))


def merged(settings: Section | Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The settings with `changes` made. A section keeps the keys that `changes` leaves out.

    >>> merged({"swarm": {"particles": 30, "iterations": 60}}, {"swarm": {"particles": 8}})
    {'swarm': {'particles': 8, 'iterations': 60}}
    """
    found = dict(settings)
    for name, value in changes.items():
        is_section = isinstance(found.get(name), Section | Mapping) and isinstance(value, Mapping)
        found[name] = merged(found[name], value) if is_section else value
    return found


class Seeded(Section):
    """Settings of work that draws random numbers."""

    seed: NonNegativeInt = 0

    def repeats(self, count: int) -> list[Self]:
        """These settings with `count` successive seeds, from their own."""
        return [self.model_copy(update={"seed": self.seed + step}) for step in range(count)]


def _describe(fault: Mapping[str, Any]) -> str:
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        return f"{key}: unknown setting"
    cause = fault["msg"].removeprefix("Value error, ")
    if not isinstance(fault["input"], Mapping | list):
        cause += f" (got {fault['input']!r})"
    return f"{key}: {cause}" if key else cause
