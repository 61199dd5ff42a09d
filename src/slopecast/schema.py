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
    if not isinstance(fault["input"], Mapping):
        cause += f" (got {fault['input']!r})"
    return f"{key}: {cause}" if key else cause
