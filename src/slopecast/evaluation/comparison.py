"""Forecasts side by side: their scores with intervals, and who beats whom."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from slopecast.errors import SlopecastError
from slopecast.evaluation.origins import attrs_to_column
from slopecast.evaluation.scores import SCORES, Terms, common_targets, skipped_targets
from slopecast.evaluation.significance import SIGNIFICANCE, against_first, time_blocks, verdict

Runs: TypeAlias = pd.DataFrame | Sequence[pd.DataFrame]
"""A model's backtest on one station, or one for each seed."""

NEEDED_COLUMNS = ["origin", "time", "lead", "observed_mm", "forecast_mm"]
BEST_POSSIBLE = {"r2": 1.0, "skill": 1.0}
"""The other scores are errors, and at best 0."""
LARGEST_EXPONENT = 700
"""Beyond this, a float overflows."""


def compare(
    backtests: Mapping[str, Runs | Mapping[str, Runs]], by: str | None = None
) -> pd.DataFrame:
    """Score backtests on the targets that they share, and test each against the first.

    Parameters
    ----------
    backtests
        By model's name, its frame from `backtest`. For a model with random numbers, give a list
        with a frame for each seed. To pool a slope's stations, give a dictionary by station of
        either.
    by
        `"lead"` gives a row for each model and lead. Otherwise the leads are pooled.

    Returns
    -------
    A row for each model, with the count of `targets`, and of those that it `skipped` and so took
    from every model's scores; `rmse_mm`, `mae_mm`, `mape_percent`, `r2` and `skill` (1 - RMSE /
    RMSE of "no movement"), each the median over the seeds, with a 95% interval in `_lower` and
    `_upper`; and the `p_value` and `verdict` against the first model. The test is on absolute
    errors, and is corrected for the number of models.
    """
    if by not in (None, "lead"):
        raise SlopecastError(f"by must be 'lead' or None, not {by!r}")
    frames = _frames(backtests)
    rows, skipped = common_targets(frames), skipped_targets(frames)
    if by is None:
        return _compared(rows, skipped.sum())
    tables = {lead: _compared(at_lead, skipped.loc[lead]) for lead, at_lead in rows.groupby("lead")}
    return pd.concat(tables, names=["lead"]).swaplevel().loc[list(backtests)]


def first_against_others(backtests: Mapping[str, Runs | Mapping[str, Runs]]) -> pd.DataFrame:
    """`compare`'s `mae_mm` and `p_value`, with the `outcome` as the first model sees it."""
    rows = common_targets(_frames(backtests))
    errors = (rows["forecast_mm"] - rows["observed_mm"]).abs()
    by_seed = errors.groupby([rows["model"], rows["seed"]], sort=False).mean()
    return by_seed.groupby("model", sort=False).median().to_frame("mae_mm").join(_tested(rows))


def _frames(backtests: Mapping[str, Runs | Mapping[str, Runs]]) -> dict[str, pd.DataFrame]:
    if not isinstance(backtests, Mapping) or not backtests:
        raise SlopecastError('compare takes backtests by name, such as {"mine": a, "drift": b}')
    return {name: _one_frame(name, runs) for name, runs in backtests.items()}


def _one_frame(name: str, runs: Runs | Mapping[str, Runs]) -> pd.DataFrame:
    """A model's backtests, with a column for the seed or the station where it has several."""
    if isinstance(runs, Mapping) and runs:
        return pd.concat(_one_frame(name, x).assign(station=key) for key, x in runs.items())
    if isinstance(runs, list | tuple) and runs:
        return pd.concat(_one_frame(name, x).assign(seed=seed) for seed, x in enumerate(runs))
    if not isinstance(runs, pd.DataFrame) or not set(NEEDED_COLUMNS) <= set(runs.columns):
        raise SlopecastError(
            f"{name} is no frame from `backtest`, with the columns {', '.join(NEEDED_COLUMNS)}"
        )
    times = {column: pd.to_datetime(runs[column]) for column in ("origin", "time")}
    frame = attrs_to_column(runs.assign(**times))
    if "station" in frame and "origin_mm" not in frame:
        raise SlopecastError(
            f"{name} was joined from several stations, which loses the readings at its origins; "
            "give a dictionary by station"
        )
    return frame.astype(dict.fromkeys(frame.filter(like="_mm"), float) | {"lead": int})


def _compared(rows: pd.DataFrame, skipped: pd.Series) -> pd.DataFrame:
    rows = rows.assign(block=time_blocks(rows["origin"], rows["time"]))
    scores = {}
    for name, own in rows.groupby("model", sort=False):
        by_seed = [_with_intervals(run) for _, run in own.groupby("seed")]
        scores[name] = pd.DataFrame(by_seed).median()
    table = pd.DataFrame(scores).T.rename_axis("model").astype({"targets": int})
    table.insert(1, "skipped", skipped)
    tests, first = _tested(rows), table.index[0]
    verdicts = tests["outcome"].map(lambda outcome: verdict(outcome, first))
    return table.assign(p_value=tests["p_value"], verdict=verdicts)


def _tested(rows: pd.DataFrame) -> pd.DataFrame:
    """Every run in `rows` has the same targets in the same order."""
    losses = {}
    for name, own in rows.groupby("model", sort=False):
        errors = (own["forecast_mm"] - own["observed_mm"]).abs().to_numpy()
        losses[name] = errors.reshape(own["seed"].nunique(), -1)
    one_run = rows.iloc[: next(iter(losses.values())).shape[1]]
    return against_first(losses, time_blocks(one_run["origin"], one_run["time"], len(losses) - 1))


def _with_intervals(run: pd.DataFrame) -> dict[str, float]:
    """One run's scores. Their errors come from leaving out each block of time (a jackknife).

    A score's distance from the best possible is positive and skewed, so the interval is that of
    its logarithm.
    """
    from scipy.special import stdtrit

    by_block = np.array(Terms.by_group(run, run["block"]))
    whole, count = by_block.sum(axis=1), by_block.shape[1]
    scores, leaving_one_out = Terms(*whole).scores(), Terms(*(whole[:, None] - by_block)).scores()
    multiple = stdtrit(count - 1, 1 - SIGNIFICANCE / 2)
    found = {"targets": float(len(run))}
    for name in SCORES:
        best = BEST_POSSIBLE.get(name, 0.0)
        distance = scores[name] - best
        error = leaving_one_out[name].std() * np.sqrt(count - 1)
        factor = np.exp(min(multiple * error / abs(distance), LARGEST_EXPONENT)) if distance else 1
        lower, upper = sorted([best + distance / factor, best + distance * factor])
        found |= {name: float(scores[name]), f"{name}_lower": lower, f"{name}_upper": upper}
    return found
