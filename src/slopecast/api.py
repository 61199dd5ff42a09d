"""`forecast` as users call it: the one method that takes a file as well as a record."""

from os import PathLike

import pandas as pd

from slopecast.forecasting.backtest import forecast_each
from slopecast.forecasting.task import Model, from_last_reading
from slopecast.reading import read_scenario
from slopecast.records.record import Record, check_record


def forecast(
    record: Record,
    horizon: int = 6,
    model: str | Model = "default",
    scenario: pd.DataFrame | str | PathLike | None = None,
) -> pd.DataFrame:
    """Forecast displacement beyond the last reading, with 90% intervals.

    Parameters
    ----------
    record
        The station, from `read_record`.
    horizon
        How many of the record's intervals to look ahead.
    model
        A model's name, or a function from a `Task` to an array of origins by leads.
    scenario
        A file of planned water level or forecast rain, or a frame of `level_m` and `rain_mm` on
        the record's continued grid. Since it may not come true, the intervals are still sized by
        errors made with the drivers unknown.

    Returns
    -------
    One row for each lead: `time`, `lead`, `forecast_mm`, `lower_mm` and `upper_mm`.
    """
    check_record(record, "forecast")
    if isinstance(scenario, str | PathLike):
        scenario = read_scenario(record, from_last_reading(record, horizon).horizon, scenario)
    return forecast_each(record, horizon, model, [scenario])[0]
