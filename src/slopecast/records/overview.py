"""What a record holds: its coverage, gaps, repairs and yearly movement."""

import numpy as np
import pandas as pd

from slopecast.records.record import Record
from slopecast.records.repairs import KINDS
from slopecast.series.calendar import DAY
from slopecast.series.noise import overall_noise
from slopecast.series.spells import spells

YEAR_COVERED = 0.9


def gaps(record: Record) -> pd.DataFrame:
    """Each run of rows without displacement: its `first` and `last` time and its `rows`."""
    first, after = spells(record.displacement.isna().to_numpy()).T
    return pd.DataFrame(
        {"first": record.time[first], "last": record.time[after - 1], "rows": after - first}
    )


def repair_counts(record: Record) -> pd.DataFrame:
    """How often each kind of repair was made to each column, and what it means."""
    repairs = record.repairs
    each = repairs.assign(count=repairs["size"].where(repairs["kind"] == "merged").fillna(1))
    counts = each.groupby(["column", "kind"])["count"].sum().astype(int).reset_index()
    return counts.assign(meaning=counts["kind"].map(KINDS))


def net_movement(record: Record) -> float:
    """The millimetres from the first reading to the last, spikes aside."""
    known = _without_spikes(record)
    return float(known[-1] - known[0])


def sustained_movement(record: Record) -> float:
    """The net movement in mm less its three largest steps, which may be offsets."""
    steps = np.sort(np.diff(_without_spikes(record)))
    return float(steps.sum() - steps[-3:].clip(min=0).sum())


def _without_spikes(record: Record) -> np.ndarray:
    values = record.displacement.to_numpy()
    values = values if record.repairs.empty else values[~record.spikes.to_numpy()]
    return values[~np.isnan(values)]


def moves_backwards(record: Record) -> bool:
    """Whether the net movement is clearly up the slope, as a wrong sign or azimuth makes it."""
    net = net_movement(record)
    return net < 0 and -net > _clear_mm(record)


def _clear_mm(record: Record) -> float:
    return 10 * overall_noise(record.displacement)


def annual_movement(record: Record) -> pd.DataFrame:
    """By calendar year: `movement_mm`, `june_july_mm`, `june_july_share`, `covered`, `rain_mm`.

    A step between readings counts in the month of the later one, if they are in the same or in
    successive months. Movement across a longer gap cannot be dated, and counts nowhere. Rain is
    given where 90% of the year has it; the share where 90% is covered and the movement
    exceeds ten times the noise and a twentieth of the largest year's.
    """
    known = record.displacement.mask(record.spikes).dropna()
    months = pd.Series(12 * known.index.year + known.index.month, known.index)
    dated = months.diff() <= max(1, round(record.interval_days / 30))
    steps, waited = known.diff()[dated], known.index.to_series().diff()[dated]
    year, summer = steps.index.year.rename("year"), steps.index.month.isin((6, 7))
    table = pd.DataFrame(
        {
            "movement_mm": steps.groupby(year).sum(),
            "june_july_mm": steps.where(summer).groupby(year).sum(min_count=1),
            "covered": ((waited / DAY).groupby(year).sum() / 365).clip(upper=1),
        }
    )
    least_mm = max(_clear_mm(record), 0.05 * table["movement_mm"].max())
    clear = (table["covered"] >= YEAR_COVERED) & (table["movement_mm"] > least_mm)
    table["june_july_share"] = (table["june_july_mm"] / table["movement_mm"]).where(clear)
    if "rain_mm" in record.readings:
        rain = record.readings["rain_mm"].groupby(record.time.year)
        measured = rain.count() * record.interval_days / 365
        table["rain_mm"] = rain.sum().where(measured >= YEAR_COVERED)
    return table


def june_july_share(record: Record) -> float:
    """The share of movement in June and July, pooled over the years that have one; else NaN."""
    years = annual_movement(record).dropna(subset="june_july_share")
    return years["june_july_mm"].sum() / years["movement_mm"].sum() if len(years) else np.nan
