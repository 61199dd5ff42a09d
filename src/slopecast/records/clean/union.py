"""A site's exports as one: every reading of each, and where they overlap the one added later."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError, naming
from slopecast.records.clean import rain_gauge
from slopecast.records.clean.increments import are_increments
from slopecast.records.clean.overlap import LEAST_STEP_MM, compare, positions, seams, surprise
from slopecast.records.export import Export, to_utc
from slopecast.records.repairs import Repairs
from slopecast.records.site import MOVEMENT_KEYS, setting


def union(exports: list[Export], repairs: Repairs) -> Export:
    """Join exports, given in the order of adding. Each is moved onto the zero of those before."""
    if len(exports) == 1:
        return exports[0]
    joined, *others = comparable(exports, repairs)
    shifts: list[pd.Series] = []
    for later in others:
        with naming(str(later.site.file)):
            shift = _zero_shift(joined, later, shifts)
        if shift is not None:
            shifts.append(shift)
            later = replace(later, values=_less(later.values, shift))
            size = shift.iloc[0] if len(shift) == 1 else np.linalg.norm(shift)
            repairs.note(positions(later).index[:1], "displacement_mm", "shift", size)
        joined = _overlaid(joined, later)
    return joined


def comparable(exports: list[Export], repairs: Repairs) -> list[Export]:
    """The exports on one clock, with one sign, and with one form of displacement and of rain."""
    newest = exports[-1]
    for export in exports:
        same_clock = bool(export.keys["time_unit"]) == bool(newest.keys["time_unit"])
        if not same_clock or list(positions(export)) != list(positions(newest)):
            only_one_has = "north and east" if same_clock else "dates"
            raise SlopecastError(
                f"{newest.site.file}: cannot be joined to {export.site.file}, since only one has "
                f"{only_one_has}; give it another --name, or drop the earlier file with --replace"
            )
    exports = on_one_clock(exports)
    if list(positions(newest)):
        exports = _in_one_form([_with_sign(export, newest.site.sign) for export in exports])
    return _with_one_kind_of_rain(exports, repairs)


def _overlaid(earlier: Export, later: Export) -> Export:
    values = pd.concat([earlier.values, later.values]).groupby(level=0).last()
    ahead = None
    if earlier.ahead is not None and later.ahead is not None:
        ahead = pd.concat([earlier.ahead, later.ahead]).groupby(level=0).last()
    lost_rain = "rain_column" not in later.values
    return replace(
        _with_keys(later, rain_kind=earlier.site.rain_kind) if lost_rain else later,
        values=values[[*later.values, *values.columns.difference(later.values.columns)]],
        ahead=ahead,
        keys=earlier.keys | {key: x for key, x in later.keys.items() if x or key == "date_order"},
        wording=earlier.wording | later.wording,
        rain_per=earlier.rain_per if lost_rain else later.rain_per,
        steps=(*earlier.steps, *later.steps),
    )


def _zero_shift(earlier: Export, later: Export, known: list[pd.Series]) -> pd.Series | None:
    """What to take from the later export's readings so that they count from the earlier zero.

    A constant difference is a moved zero, unless the export lies within the record: there it is a
    correction, if it is small or brings no new reading. Without an overlap, the export may share
    the zero of one that was moved before. Neither is taken out if it would make the join rougher.
    """
    old, new = positions(earlier), positions(later)
    same_zero = later.site.same_zero
    if same_zero or later.site.increments or old.empty or new.empty:
        return None
    overlap = compare(old, new)
    if overlap is None and same_zero is False:
        raise SlopecastError(
            "shares no time with the earlier files, so its zero cannot be measured; "
            f"give the time of the step with {setting('offsets')}"
        )
    if overlap is None:
        return _smoothest(old, new, known)
    if same_zero is False:
        return _by_component(earlier, later, overlap.difference)
    extends = new.index[0] < old.index[0] or new.index[-1] > old.index[-1]
    fills = not new.index.isin(old.index).all()
    large = np.linalg.norm(overlap.difference) > LEAST_STEP_MM
    if not (overlap.shifted and overlap.same_course and (extends or (fills and large))):
        return None
    return _smoothest(old, new, [_by_component(earlier, later, overlap.difference)])


def _by_component(earlier: Export, later: Export, difference: np.ndarray) -> pd.Series:
    shift = pd.Series(difference, list(positions(later)))
    heights = [export.values.filter(["up_column"]).dropna() for export in (earlier, later)]
    if not any(x.empty for x in heights) and (overlap := compare(*heights)):
        shift["up_column"] = overlap.difference[0]
    return shift


def _smoothest(old: pd.DataFrame, new: pd.DataFrame, shifts: list[pd.Series]) -> pd.Series | None:
    def roughness(shift: pd.Series | None) -> float:
        moved = new if shift is None else _less(new, shift)
        joined = pd.concat([old, moved]).groupby(level=0).last()
        return surprise(joined, seams(joined, new))

    return min([None, *shifts], key=roughness) if shifts else None


def _less(values: pd.DataFrame, shift: pd.Series) -> pd.DataFrame:
    return values - shift.reindex(values.columns, fill_value=0.0)


def _with_keys(export: Export, **site_keys: Any) -> Export:
    return replace(export, site=export.site.model_copy(update=site_keys))


def on_one_clock(exports: list[Export]) -> list[Export]:
    """A file that states no zone shares the clock of those that do."""
    zoned = [export.ahead for export in exports if export.ahead is not None]
    if not zoned:
        return exports
    known = pd.concat(zoned).groupby(level=0).last()

    def in_utc(export: Export) -> Export:
        times = to_utc(export.values.index, known)
        ahead = pd.Series(export.values.index - times, times)
        return replace(export, values=export.values.set_axis(times), ahead=ahead)

    return [in_utc(export) if export.ahead is None else export for export in exports]


def _with_sign(export: Export, sign: int | None) -> Export:
    if not sign or export.site.sign in (None, sign) or "displacement_column" not in export.values:
        return export
    turned = export.values.assign(displacement_column=-export.values["displacement_column"])
    return _with_keys(replace(export, values=turned), sign=sign)


def _in_one_form(exports: list[Export]) -> list[Export]:
    """All as increments if all are; otherwise increments carry on from the total before them."""
    forms = []
    for export in exports:
        with naming(str(export.site.file)):
            forms.append(are_increments(export.values.filter(MOVEMENT_KEYS), export))
    if all(forms):
        return [_with_keys(export, increments=True) for export in exports]
    totals: list[Export] = []
    for export, increments in zip(exports, forms, strict=True):
        if increments:
            summed = export.values.filter(MOVEMENT_KEYS).cumsum()
            sooner = pd.concat([summed[:0], *(x.values for x in totals)]).groupby(level=0).last()
            sooner = sooner[sooner.index < summed.index[0]].ffill().tail(1)
            export = replace(
                export, values=export.values.assign(**summed + sooner[list(summed)].sum())
            )
        totals.append(_with_keys(export, increments=False))
    return totals


def _with_one_kind_of_rain(exports: list[Export], repairs: Repairs) -> list[Export]:
    """Where the files report rain in different ways, each becomes amounts."""
    wet = [export for export in exports if "rain_column" in export.values]
    ways = {(x.site.rain_kind, x.wording["rain_column"], x.rain_per) for x in wet}
    if len(ways) < 2:
        return exports
    return [_as_amounts(x, repairs) if "rain_column" in x.values else x for x in exports]


def _as_amounts(export: Export, repairs: Repairs) -> Export:
    rain = export.values["rain_column"].dropna()
    kind = export.site.rain_kind or rain_gauge.rain_kind(rain, export)
    if kind == "counter":
        rain = rain_gauge.counted_amounts(rain, repairs)
    elif kind == "tips":
        rain = rain_gauge.tipped_amounts(rain)
    elif export.rain_per:
        rain = rain_gauge.amounts_of_rate(rain, export.rain_per, rain_gauge.own_interval(rain))
    amounts = replace(export, values=export.values.assign(rain_column=rain), rain_per=None)
    amounts = replace(amounts, wording=export.wording | {"rain_column": "plain"})
    return _with_keys(amounts, rain_kind="events" if kind in ("events", "tips") else "amounts")
