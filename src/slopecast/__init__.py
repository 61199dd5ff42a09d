"""Landslide displacement forecasting and early warning, scored on the past alone."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from slopecast.api import backtest, forecast
    from slopecast.errors import SlopecastError
    from slopecast.forecasting.task import Task
    from slopecast.reading import read_record, read_records
    from slopecast.records.record import Record
    from slopecast.warning.warn import warn

__all__ = [
    "Record",
    "SlopecastError",
    "Task",
    "backtest",
    "forecast",
    "read_record",
    "read_records",
    "warn",
]

_HOMES = {
    "Record": "records.record",
    "SlopecastError": "errors",
    "Task": "forecasting.task",
    "backtest": "api",
    "forecast": "api",
    "read_record": "reading",
    "read_records": "reading",
    "warn": "warning.warn",
}


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that commands start without pandas."""
    if name not in _HOMES:
        raise AttributeError(f"module 'slopecast' has no attribute {name!r}")
    return getattr(import_module(f"slopecast.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
