"""The keys of a site in `params.yaml`, which are also the keywords of `read_record`."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveFloat, model_validator
from pydantic_core import to_jsonable_python

from slopecast.records.action_plan import ActionPlan
from slopecast.schema import Section

COMPONENT_KEYS = ("north_column", "east_column", "up_column")
MOVEMENT_KEYS = ("displacement_column", *COMPONENT_KEYS)
DRIVERS = {"rain": "rain_mm", "level": "level_m"}
"""What drives a slope, as the site keys call it, and its column in `Record.readings`."""

_CLOCK_KEYS = ("time_column", "time_unit", "date_order", "time_zone", "decimal")
_DRIVER_KEYS = ("sheet", "station", "time_column", "column", "unit", "kind")
_RAIN_KEYS = (*(f"rain_{key}" for key in _DRIVER_KEYS), "rain_tip_mm")
_LEVEL_KEYS = tuple(f"level_{key}" for key in _DRIVER_KEYS)
_SENSOR_KEYS = ("sheet", "station_column", "station", *MOVEMENT_KEYS, "unit", "increments", "sign")
KEYS_OF_A_FILE = {
    "file": (*_CLOCK_KEYS, *_SENSOR_KEYS, "same_zero", *_RAIN_KEYS, *_LEVEL_KEYS),
    "rain_file": (*_CLOCK_KEYS, *_RAIN_KEYS),
    "level_file": (*_CLOCK_KEYS, *_LEVEL_KEYS),
}
"""The keys that name files, and the keys that each file of such a list may have of its own."""


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _sized(offsets: Any) -> Any:
    """Offsets as pairs of time and size, from a mapping or a list of times and pairs."""
    if isinstance(offsets, Mapping):
        return list(offsets.items())
    return [
        [*entry, None] if len(entry) == 1 else entry for entry in map(_listed, _listed(offsets))
    ]


Name = Annotated[str, Field(coerce_numbers_to_str=True)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_listed)]
File = str | dict[str, Any]
"""A path; or a mapping of `path` and the keys in which this file differs from its site."""
Files = File | Annotated[tuple[File, ...], Field(min_length=1)]
When = str | float
Offsets = Annotated[tuple[tuple[When, float | None], ...], BeforeValidator(_sized)]
Length = Literal["um", "0.01mm", "0.1mm", "mm", "cm", "m", "in", "ft"]
RainAmount = Literal["0.01mm", "0.1mm", "mm", "cm", "m", "0.01in", "0.1in", "in", "tips"]
RainRate = Literal["mm/s", "mm/min", "mm/h", "mm/d", "in/h", "in/d"]
Pressure = Literal["Pa", "hPa", "mbar", "kPa", "bar", "MPa", "psi"]


def _key(description: str, default: Any = None, **bounds: Any) -> Any:
    return Field(default, description=description, **bounds)


class Site(Section):
    """Where a station's readings come from, how to read them, and how to split them.

    The reader works out each key that is left at None, or stops and names it.
    """

    label: Name | None = _key("the name in reports; any text")
    simulate: Literal["baijiabao", "zhongma", "shangmao"] | None = None
    seed: NonNegativeInt = 0
    noise_mm: PositiveFloat | None = None
    """The white noise of a simulated reading, as a standard deviation."""

    file: Files | None = None
    sheet: Name | None = _key("the workbook's sheet")
    station_column: Name | None = _key("the column that names each row's station")
    station: Name | None = _key("the station to take from that column")
    time_column: Names | None = _key("the column of times; or date and clock; or year, month, ...")
    time_unit: Literal["s", "min", "h", "d"] | None = _key("the unit of elapsed times")
    date_order: Literal["dmy", "mdy", "ymd"] | None = _key("how to read 01/02/03")
    time_zone: str | None = _key("the zone of times that state none, such as Europe/Oslo")
    decimal: Literal["point", "comma"] | None = _key("the mark in 1.234 or 1,234")
    missing: Annotated[tuple[float, ...], BeforeValidator(_listed)] = _key(
        "numbers that stand for no reading", ()
    )
    interval: str | None = _key("the step of the grid, such as '10 minutes' or '1 month'")

    displacement_column: Name | None = _key("the column of displacement")
    north_column: Name | None = _key("the column of the north component")
    east_column: Name | None = _key("the column of the east component")
    up_column: Name | None = _key("the column of the upward component; used with a plunge")
    unit: Length | None = _key("the unit of displacement")
    increments: bool | None = _key("each value is the movement since the reading before")
    sign: Literal[1, -1] | None = _key("-1 where sliding makes the readings fall")
    same_zero: bool | None = _key("the file counts from the same zero as the site's earlier ones")
    azimuth: float | None = _key("the sliding direction, in degrees clockwise from north")
    plunge: float = _key("its dip below the horizontal, in degrees", 0.0, ge=-90, le=90)

    rain_file: Files | None = _key("a separate file of rain")
    rain_sheet: Name | None = _key("the sheet of rain")
    rain_station: Name | None = _key("the gauge to take, where the file of rain has several")
    rain_time_column: Names | None = _key("the column of times in the file of rain")
    rain_column: Name | Literal[False] | None = _key("the column of rain; false for none")
    rain_unit: Literal[RainAmount, RainRate] | None = _key("the unit of rain")
    rain_tip_mm: PositiveFloat | None = _key("the mm of one tip, where the gauge counts tips")
    rain_kind: Literal["amounts", "counter", "events", "tips"] | None = _key(
        "amounts per interval; a counter; events, if blank or absent times were dry; "
        "or tips, a row for each"
    )
    rain_interval: str | None = _key("how often the gauge reports")

    level_file: Files | None = _key("a separate file of water levels")
    level_sheet: Name | None = _key("the sheet of water levels")
    level_station: Name | None = _key("the well to take, where the file of levels has several")
    level_time_column: Names | None = _key("the column of times in the file of levels")
    level_column: Name | Literal[False] | None = _key(
        "the column of reservoir level or piezometer head; false for none"
    )
    level_unit: Literal[Length, Pressure] | None = _key("the unit of the level")
    level_kind: Literal["height", "depth"] | None = _key(
        "height, if the numbers rise with the water; depth, if they are measured down to it"
    )

    start: When | None = _key("the first time to read")
    end: When | None = _key("the last time to read")
    exclude: tuple[tuple[When, When], ...] = _key("a span whose displacement is left out", ())
    offsets: Offsets = _key("the time of a step that is not movement, and its mm if known", ())

    validation_from: When | None = _key("the start of the forecasts' validation span")
    test_from: When | None = _key("the start of the forecasts' test span")
    train_until: When | None = _key("the end of the warnings' training span")
    window: int = _key("readings in a warning window", 48, ge=19)
    thresholds_mm_per_day: tuple[PositiveFloat, PositiveFloat, PositiveFloat] | None = _key(
        "the site's official speeds for levels 1, 2 and 3"
    )
    plans: dict[Name, str] = Field(default={})
    """Named files of planned level or forecast rain, for the outlook."""
    action_plan: ActionPlan = ()
    """The agency's own levels and rules for this site, in place of its slope's."""
    failed_at: When | None = None
    """When the slope failed, if it did, to check the forecasts of failure against."""

    @property
    def files(self) -> tuple[str, ...]:
        """Every file that the site names."""
        measured = (*each(self.file), *each(self.rain_file), *each(self.level_file))
        return (*measured, *self.plans.values())

    def by_file(self, file_key: str) -> list[Self]:
        """For each file under a key, the site as if it read that file alone, with its own keys."""
        sites = []
        for entry in entries(getattr(self, file_key)):
            own = {key: value for key, value in entry.items() if key != "path"}
            checked = self.checked(own)
            changes = {key: getattr(checked, key) for key in own}
            sites.append(self.model_copy(update=changes | {file_key: entry["path"]}))
        return sites

    @model_validator(mode="after")
    def _files_have_sound_keys(self) -> Self:
        for file_key, allowed in KEYS_OF_A_FILE.items():
            for entry in entries(getattr(self, file_key)):
                own = dict(entry)
                if not isinstance(own.pop("path", None), str):
                    raise ValueError(f"{file_key}: a file with keys of its own needs `path`")
                if unknown := sorted(set(own) - set(allowed)):
                    raise ValueError(f"{file_key}: {unknown[0]} is no key of a single file")
                if own:
                    self.checked(own)
        return self

    @classmethod
    def given(cls, **keys: Any) -> Self:
        """From a caller's keywords, where paths and dates may stand for their text."""
        return cls.checked(to_jsonable_python(keys, fallback=str))


def flag(key: str) -> str:
    """The flag of `slopecast add` that sets a key."""
    return "--" + key.replace("_", "-")


def setting(key: str) -> str:
    """How a message names a key, for users of the command and of `params.yaml` alike.

    >>> setting("date_order")
    '--date-order (site key date_order)'
    """
    return f"{flag(key)} (site key {key})"


def asked_key(error: Exception) -> str | None:
    """The first key that a message names through `setting`."""
    named = re.search(r"--[\w-]+ \(site key (\w+)\)", str(error))
    return named[1] if named else None


def entries(files: Any) -> list[dict[str, Any]]:
    """The files that a key names, in the order of adding, each as `path` and its own keys."""
    listed = _listed(files) if files else []
    return [{"path": file} if isinstance(file, str) else dict(file) for file in listed]


def each(files: Any) -> tuple[str, ...]:
    """The paths that a key names, in the order of adding."""
    return tuple(entry["path"] for entry in entries(files))
