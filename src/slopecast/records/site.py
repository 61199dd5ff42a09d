"""The keys of a site in `params.yaml`, which are also the keywords of `read_record`."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat

from slopecast.schema import Section


class Site(Section):
    """Where a station's readings come from, how to read them, and how to split them."""

    label: str | None = None
    file: str | None = None
    simulate: Literal["baijiabao", "zhongma", "shangmao"] | None = None
    seed: NonNegativeInt = 0

    displacement: str | None = None
    rain: str | None = None
    rain_file: str | None = None
    level: str | None = None
    unit: str | None = None
    rain_unit: str | None = None
    rain_counter: bool | None = None
    interval: str | None = None
    sign: Literal[1, -1] | None = None
    azimuth: float | None = None
    start: str | float | None = None
    end: str | float | None = None
    exclude: tuple[tuple[str | float, str | float], ...] = ()

    validation_from: str | float | None = None
    test_from: str | float | None = None
    train_until: str | float | None = None
    window: Annotated[int, Field(ge=19)] = 48
    thresholds_mm_per_day: tuple[PositiveFloat, PositiveFloat, PositiveFloat] | None = None
