"""The records on which forecasts are scored, each with its first origin and its lead."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd
import slopes
from public import load

from slopecast.api import backtest
from slopecast.forecasting.task import Model
from slopecast.records.record import Record
from slopecast.series.calendar import DAY, MONTH

HELD_OUT_SEED = 1000
"""The model was developed on seeds below this one."""
DAILY = (
    *("stampa-block4a", "stampa-base", "qili", "tp07", "chambon"),
    *(f"salmon-{station}" for station in ("blkm", "ntoe", "stoe")),
    *(f"cleveland-{sensor}" for sensor in ("e5a", "e5b", "e5c", "e1", "e2a", "e2b")),
)


@dataclass(frozen=True)
class Case:
    """A record, the group it is averaged in, and its first origin."""

    group: str
    record: Record
    start: pd.Timestamp

    @property
    def lead(self) -> int:
        """A month on monthly records, a day on hourly ones, and else a week."""
        interval = self.record.interval
        return 1 if interval >= MONTH else self.record.steps(7 * DAY if interval >= DAY else DAY)

    def run(self, model: str | Model, drivers: str, step: int = 1) -> pd.DataFrame:
        """The forecasts at that lead, from origins `step` apart."""
        frame = backtest(self.record, self.start, self.lead, step, model, drivers)
        return frame[frame["lead"] == self.lead]


def late(group: str, record: Record) -> Case:
    """The case that starts 60% of the way through the record."""
    return Case(group, record, record.time[int(0.6 * len(record.time))])


def public_cases() -> Iterator[Case]:
    """Every real record of a slide that is read daily or less often."""
    for slug in ("bazimen-zg110", "bazimen-zg111"):
        yield Case("monthly", load(slug), pd.Timestamp("2009-12-01"))
    for slug in DAILY:
        yield late("daily", load(slug))
    # E2_B lay still for the last 40% of its record, so its active years are a case too.
    active = load("cleveland-e2b").until("2012-09-30")
    label = f"{active.label}, 2008-2012"
    yield Case("daily", replace(active, label=label), pd.Timestamp("2008-10-07"))


def simulated_cases(first_seed: int = HELD_OUT_SEED) -> Iterator[Case]:
    """Slopes whose laws of motion the network's simulator lacks."""
    for make, count in ((slopes.monthly, 20), (slopes.daily, 10), (slopes.hourly, 5)):
        for seed in range(first_seed, first_seed + count):
            yield late(f"simulated {make.__name__}", make(seed))
