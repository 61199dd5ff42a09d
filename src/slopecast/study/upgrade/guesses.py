"""Writing down what the reader of format 1 assumed, where today's would ask or read otherwise."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from slopecast.errors import SlopecastError
from slopecast.files import write_whole
from slopecast.pipeline.template import study_format
from slopecast.reading import infer
from slopecast.records.io import vocabulary
from slopecast.records.io.sources import Sources
from slopecast.records.io.stations import driver_table, movement_table, stations
from slopecast.records.io.zones import stated_zone
from slopecast.records.record import Record
from slopecast.records.site import DRIVERS, MOVEMENT_KEYS, Site, asked_key, each
from slopecast.study.file_keys import Keys, with_paths, without
from slopecast.study.params_file import round_trip_yaml, set_keys, yaml_text

FORMER_ANSWERS = {
    "rain_unit": "mm",
    "rain_kind": "amounts",
    "level_unit": "m",
    "level_kind": "height",
    "time_zone": "UTC",
}
"""What format 1 took, without a word, where these are now asked for."""
_FORMER_UNITS = {
    "rain_unit": ("mm", "cm", "m", "in", "mm/h"),
    "level_unit": ("m", "cm", "ft", "kPa"),
}
"""The units that format 1 could not mistake."""
_NEW_ZONE = re.compile(r":\d\d (?!UTC|GMT|[CEW]ES?T|[EMP][SD]T|JST|AE[SD]T|NZ[SD]T)[A-Z]{3,4}\b")
"""An abbreviation beside a clock that format 1 did not know."""
_COLUMN_KEYS = ("time_column", *MOVEMENT_KEYS)


def keep_readings(root: Path) -> Iterator[str]:
    """Give each site of a study of format 1 the keys that keep its values, and say which."""
    if study_format(root) > 1:
        return
    path, yaml, sources = root / "params.yaml", round_trip_yaml(), Sources()
    params, changed = yaml.load(path.read_bytes()), False
    for slug, old in (YAML(typ="safe").load(path).get("sites") or {}).items():
        if not isinstance(old, dict) or "file" not in old:
            continue
        try:
            keys, notes = _kept(old, root, sources)
        except SlopecastError as error:
            yield f"params.yaml: site {slug} CANNOT BE READ as it stands: {error}"
            continue
        if added := [f"{key}: {keys[key]}" for key in keys if key not in old]:
            notes.insert(0, f"wrote down {', '.join(added)}, which had been assumed")
        yield from (f"params.yaml: site {slug}: {note}" for note in notes)
        if keys != old:
            set_keys(params["sites"][slug], keys)
            changed = True
    if changed:
        write_whole(path, yaml_text(yaml, params))


def _kept(old: Keys, root: Path, sources: Sources) -> tuple[Keys, list[str]]:
    """The site's keys with each new question answered, and what the user should check."""

    def site(keys: Keys) -> Site:
        Site.checked(keys)
        return Site.checked(with_paths(keys, lambda path: str(root / path)))

    keys, notes = dict(old), []
    while True:
        try:
            record, inferred = infer(site(keys), sources)
            break
        except SlopecastError as error:
            key = asked_key(error)
            if key in _COLUMN_KEYS and key in keys and _is_rtklib(keys):
                keys = without(keys, *_COLUMN_KEYS, "unit", "sign", "azimuth", "date_order")
                notes.append("is now read as an RTKLIB solution; check its direction")
            elif key == "increments" and key not in keys:
                keys[key] = _was_summed(site(keys), sources)
            elif key in FORMER_ANSWERS and key not in keys:
                keys[key] = FORMER_ANSWERS[key]
            else:
                raise

    if (record.repairs["kind"] == "shift").any():
        keys["same_zero"] = True
        notes.append("its files seem to count from DIFFERENT ZEROS; if so, delete same_zero")
    if re.fullmatch("mm/(d|month|year)", inferred.get("rain_unit", "")) and "rain_unit" not in keys:
        as_before = infer(site(keys | {"rain_unit": "mm"}), sources)[0]
        keys |= {} if _same_rain(as_before, record) else {"rain_unit": "mm"}
        inferred["rain_unit"] = "mm"
    return keys, [*notes, *_corrections(keys, inferred), *_newly_read(site(keys), sources)]


def _corrections(keys: Keys, inferred: dict[str, Any]) -> Iterator[str]:
    """What the file states and format 1 may have misread. A known misreading is not kept."""
    for key, known in _FORMER_UNITS.items():
        if key not in keys and inferred.get(key, known[0]) not in known:
            yield f"{key} is {inferred[key]}, as the file states; its values MAY HAVE CHANGED"
    if inferred.get("level_kind") == "depth":
        yield "its level is a depth to water, and NOW RISES with the water"
    header = inferred.get("displacement_column", "")
    if keys.get("increments") and vocabulary.wording(header) in ("either", "plain") and header:
        yield f"{header!r} is summed; if it is a running total already, set increments: false"


def _newly_read(site: Site, sources: Sources) -> Iterator[str]:
    """The files with codes, flags, stamps or zones that format 1 passed over."""
    tables = {part.file: movement_table(part, sources) for part in site.by_file("file")}
    for driver in DRIVERS:
        for part in site.by_file(f"{driver}_file"):
            tables[getattr(part, f"{driver}_file")] = driver_table(driver, part, sources)
    for file, table in tables.items():
        has_own_stamps = table.closing_stamps and file not in each(site.file)
        has_zone = stated_zone(table, tuple(table.units)) is not None
        first_rows = " ".join(cell for row in table.head for cell in row)
        if table.keys or has_own_stamps or has_zone or _NEW_ZONE.search(first_rows):
            yield f"{Path(str(file)).name} is read as its maker means it; values MAY HAVE CHANGED"


def _was_summed(site: Site, sources: Sources) -> bool:
    """Whether a word of the header made format 1 sum it. `add` wrote that down; a user may not."""
    selection = next(iter(stations(site, sources).values()))
    header = vocabulary.words(selection.get("displacement_column") or selection["north_column"])
    words = r"\b(incr\w*|inc|diff\w*|change|delta|step|monthly|weekly|daily|hourly)\b|"
    return bool(re.search(words + "增量|本次|本期|单次|变化|[月日]位移", header))


def _is_rtklib(keys: Keys) -> bool:
    """Format 1 read these as plain tables, under headers that were out by one column."""
    return "%" in str(keys.get("time_column"))


def _same_rain(first: Record, second: Record) -> bool:
    return first.readings["rain_mm"].equals(second.readings["rain_mm"])
