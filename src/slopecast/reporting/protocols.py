"""Forecast scores under both protocols, as a table, a sentence and metrics."""

import pandas as pd

from slopecast.forecasting.models import BASELINES, HYBRIDS
from slopecast.reporting.tables import number

PROTOCOLS = {
    "paper": "paper",
    "forward_observed": "forward, drivers observed",
    "forward_unknown": "forward, drivers unknown",
}
SIDE_BY_SIDE = (
    "One step ahead over the test span. The paper protocol is scored against the denoised series, "
    "the forward one against raw readings. Skill is 1 − RMSE / persistence's RMSE."
)


def in_words(scores: pd.DataFrame) -> pd.DataFrame:
    """`side_by_side` with headings for readers."""
    headings = {
        f"{protocol}_{score}": f"{name}: {words}"
        for score, name in (("rmse_mm", "RMSE (mm)"), ("skill", "Skill"))
        for protocol, words in PROTOCOLS.items()
    }
    return scores[list(headings)].rename(columns=headings)


def headline(scores: pd.DataFrame, model: str) -> dict[str, float]:
    """The two scores of a model that experiments are compared by."""
    return {
        "paper_rmse_mm": scores.loc[model, "paper_rmse_mm"],
        "forward_rmse_mm": scores.loc[model, "forward_unknown_rmse_mm"],
    }


def verdict(scores: pd.DataFrame, model: str) -> str:
    """How a model fares with the past alone, against the best plain baseline."""
    rmse = scores["forward_unknown_rmse_mm"]
    plain = rmse.filter(BASELINES).idxmin()
    outcome = "beats" if rmse[model] < rmse[plain] else "does not beat"
    return (
        f"With the past alone, `{model}` has an RMSE of **{number(rmse[model])} mm**. It {outcome} "
        f"the best plain baseline, `{plain}`, at {number(rmse[plain])} mm."
    )


def ranking(scores: pd.DataFrame) -> str:
    """Whether paper 1's winner comes first of the three hybrids, under each protocol."""
    hybrids = scores.filter(HYBRIDS, axis="index")
    paper, forward = (hybrids[f"{name}_rmse_mm"].idxmin() for name in ("paper", "forward_unknown"))
    wins = [paper, forward].count("des-pso-elm")
    holds = {2: "holds under both", 1: "holds under only one", 0: "holds under neither"}
    return (
        f"Of the three hybrids, `{paper}` is best under the paper protocol and `{forward}` "
        f"forward. The paper's choice of `des-pso-elm` {holds[wins]}."
    )
