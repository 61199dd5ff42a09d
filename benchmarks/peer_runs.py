"""The peers in each of their forms. Their forecasts take hours, so they are kept between runs."""

import os
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import joblib
import pandas as pd
from forecast_cases import Case

from slopecast.forecasting.models import PEERS, find_model

KEPT = joblib.Memory(os.environ.get("SLOPECAST_PEER_CACHE", ".peer_cache"), verbose=0)


class Form(NamedTuple):
    """One way to run a peer. Only Chronos-2 takes rain and water level."""

    peer: str
    increments: bool
    drivers: str | None

    def __str__(self) -> str:
        series = "increments" if self.increments else "displacement"
        return f"{self.peer} on {series}" + (f", drivers {self.drivers}" if self.drivers else "")


def forms(drivers: str) -> list[Form]:
    """All that may run when the drivers are unknown, or observed."""
    alone = [Form(peer, increments, None) for peer, increments in product(PEERS, (True, False))]
    return [*alone, Form("chronos-2", True, drivers), Form("chronos-2", False, drivers)]


def run(case: Case, form: Form, step: int) -> pd.DataFrame:
    """A form's forecasts at the case's lead, from origins `step` apart."""
    readings = case.record.readings
    key = joblib.hash((readings.to_numpy(), str(case.start), case.lead, *form, step))
    return _kept(key, case, form, step)


@KEPT.cache(ignore=["case", "form", "step"])
def _kept(key: str, case: Case, form: Form, step: int) -> pd.DataFrame:
    model = replace(
        find_model(form.peer), increments=form.increments, covariates=bool(form.drivers)
    )
    return case.run(model, form.drivers or "unknown", step)
