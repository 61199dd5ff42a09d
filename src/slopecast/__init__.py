"""Landslide displacement forecasting and early warning, scored on the past alone."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from slopecast.api import backtest, forecast
    from slopecast.errors import SlopecastError
    from slopecast.evaluation.comparison import compare
    from slopecast.forecasting.outlook import outlook
    from slopecast.forecasting.paper.hybrid import Hybrid
    from slopecast.forecasting.task import Task
    from slopecast.reading import read_record, read_records
    from slopecast.records.record import Record
    from slopecast.warning.paper.method import KMeansClassifier
    from slopecast.warning.status import present_status
    from slopecast.warning.warn import warn

__all__ = [
    "Hybrid",
    "KMeansClassifier",
    "Record",
    "SlopecastError",
    "Task",
    "backtest",
    "compare",
    "forecast",
    "outlook",
    "present_status",
    "read_record",
    "read_records",
    "warn",
]

_HOMES = {
    "Hybrid": "forecasting.paper.hybrid",
    "KMeansClassifier": "warning.paper.method",
    "Record": "records.record",
    "SlopecastError": "errors",
    "Task": "forecasting.task",
    "backtest": "api",
    "compare": "evaluation.comparison",
    "forecast": "api",
    "outlook": "forecasting.outlook",
    "present_status": "warning.status",
    "read_record": "reading",
    "read_records": "reading",
    "warn": "warning.warn",
}


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that commands start without pandas."""
    if name == "__version__":
        return import_module("importlib.metadata").version("slopecast")
    if name not in _HOMES:
        raise AttributeError(f"module 'slopecast' has no attribute {name!r}")
    return getattr(import_module(f"slopecast.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
