"""A researcher's warning methods: loaded and checked."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from inspect import signature
from typing import Any

import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.pipeline.look_ahead import find_fault, spread, without_hindsight
from slopecast.pipeline.own_code import is_own, load_own
from slopecast.pipeline.study import Study
from slopecast.records.record import Record
from slopecast.records.site import Site
from slopecast.warning.methods import Method
from slopecast.warning.status import Status, present_status
from slopecast.warning.warn import warn

COLUMNS = ["level", "velocity_mm_per_day"]
LIMITS = "thresholds_mm_per_day"


def own_warnings(
    study: Study, record: Record, keys: Site, names: Iterable[str]
) -> tuple[dict[str, pd.DataFrame], dict[str, str]]:
    """The levels of each method that passes the check, and the fault of each that fails."""
    warnings, faults = {}, {}
    for name in names:
        method = _own_method(study, name, keys.thresholds_mm_per_day)
        train_until = record.moment(keys.train_until)  # type: ignore[arg-type]
        levels = warn(record, train_until, method)
        if fault := _fault(method, record, train_until, levels):
            faults[name] = fault
        else:
            warnings[name] = levels
    return warnings, faults


def outlook_status(
    study: Study, record: Record, keys: Site, name: str, as_of: str | float | None
) -> Status:
    """The status by the method that `outlook.method` names. The study's own must pass the check.

    Without `as_of` it is that at the end of the site's file, since a report never reads the clock.
    """
    time = record.last_time if as_of is None else as_of
    status_by = partial(present_status, record, keys.train_until, as_of=time)
    if not is_own(name):
        return status_by(method=name, thresholds_mm_per_day=keys.thresholds_mm_per_day)
    method = _own_method(study, name, keys.thresholds_mm_per_day)
    status = status_by(method=method)
    levels = warn(status.record, status.train_until, method)
    if fault := _fault(method, status.record, status.train_until, levels):
        raise SlopecastError(f"outlook.method: {name} {fault}")
    return status


def _own_method(study: Study, name: str, limits: Sequence[float] | None) -> Method:
    """The function with its settings, and with the site's official limits if it takes them."""
    function = load_own(study, name, arguments=2)
    if limits and LIMITS in signature(function).parameters:
        function = partial(function, **{LIMITS: limits})
    return partial(_checked_levels, name, function)


def _checked_levels(
    name: str, function: Callable[..., Any], record: Record, train_until: pd.Timestamp
) -> pd.DataFrame:
    frame = function(without_hindsight(record), train_until)
    if not isinstance(frame, pd.DataFrame) or not set(COLUMNS) <= set(frame.columns):
        raise SlopecastError(f"{name} must return a frame with the columns {' and '.join(COLUMNS)}")
    if not frame.index.is_unique or not frame.index.isin(record.time).all():
        raise SlopecastError(f"{name} must return a frame whose index is record.time")
    if not frame["level"].dropna().isin(range(4)).all():
        raise SlopecastError(f"{name} gave a level other than 0, 1, 2, 3 or missing")
    frame = frame.reindex(record.time)
    return frame if "reason" in frame else frame.assign(reason=f"Given by {name}.")


def _fault(
    method: Method, record: Record, train_until: pd.Timestamp, levels: pd.DataFrame
) -> str | None:
    """Cut at evenly spaced times, and where the level rises: an early alarm is what a leak buys."""

    def answers(known: Record) -> pd.DataFrame:
        return warn(known, train_until, method)[COLUMNS]

    level = levels["level"].dropna().astype(int)
    cuts = spread(level.index) + spread(level.index[level.diff() > 0])
    return find_fault(answers, record, levels[COLUMNS], cuts)
