"""Forecast scores under both protocols, as tables, sentences and metrics.

The scores are those of `side_by_side`, with a row for each model and seed.
"""

from collections.abc import Mapping, Sequence

import pandas as pd

from slopecast.evaluation.comparison import first_against_others
from slopecast.evaluation.repeats import median, median_and_range
from slopecast.forecasting.baselines import PLAIN_RULES
from slopecast.forecasting.paper.hybrid import Hybrid
from slopecast.forecasting.paper.scores import paper_backtests
from slopecast.forecasting.paper.trial import Trial
from slopecast.reporting.tables import over_seeds
from slopecast.reporting.text import named
from slopecast.reporting.verdicts import forecast_standing

PROTOCOLS = {
    "paper": "paper",
    "forward_observed": "forward, drivers observed",
    "forward_unknown": "forward, drivers unknown",
}
FORWARD = "forward_unknown_rmse_mm"
SIDE_BY_SIDE = (
    "One step ahead: the median over the seeds, with their range. The paper protocol is scored "
    "against the denoised series, the forward one against raw readings. Skill is 1 − RMSE / "
    "persistence's RMSE. The last column is the one to choose settings by; all others are on the "
    "test span."
)
METRICS = {
    "validation_rmse_mm": "validation_rmse_mm",
    "paper_validation_rmse_mm": "paper_validation_rmse_mm",
    "forward_rmse_mm": FORWARD,
    "paper_rmse_mm": "paper_rmse_mm",
}


def in_words(scores: pd.DataFrame) -> pd.DataFrame:
    """Medians and ranges, with headings for readers."""
    headings = {
        f"{protocol}_{score}": f"{name}: {words}"
        for score, name in (("rmse_mm", "RMSE (mm)"), ("skill", "Skill"))
        for protocol, words in PROTOCOLS.items()
    }
    headings["validation_rmse_mm"] = "RMSE (mm): forward, validation span"
    return median_and_range(scores[list(headings)].rename(columns=headings))


def parts_table(hybrids: Mapping[str, Hybrid]) -> pd.DataFrame:
    """What each hybrid is made of."""
    parts = {name: hybrid.parts for name, hybrid in hybrids.items()}
    return pd.DataFrame.from_dict(parts, orient="index").rename_axis("hybrid")


def headline(scores: pd.DataFrame, model: str) -> dict[str, float]:
    """The scores of a hybrid that experiments are compared by, as medians over the seeds."""
    own = median(scores).loc[model]
    return {metric: own[column] for metric, column in METRICS.items()}


def hindsight_sentence(scores: pd.DataFrame, model: str) -> str:
    """A hybrid's error with the whole series decomposed first, and from the past alone."""
    own = scores.xs(model)
    return (
        f"With the whole series decomposed first and the drivers observed, {named(model)} has an "
        f"RMSE of **{over_seeds(own['paper_raw_rmse_mm'])} mm**. From the past alone it has "
        f"**{over_seeds(own[FORWARD])} mm**, or {over_seeds(own['forward_observed_rmse_mm'])} mm "
        "if given those drivers. All are against the same readings; against the denoised series, "
        f"as the paper scores it, the first is {over_seeds(own['paper_rmse_mm'])} mm."
    )


def forward_sentence(trial: Trial, model: str, rivals: Sequence[str] = tuple(PLAIN_RULES)) -> str:
    """Whom a model beats one step ahead, from the past alone; by default, of the plain rules."""
    tests = first_against_others(trial.one_step(models=dict.fromkeys([model, *rivals])))
    return f"From the past alone, {forecast_standing(tests)}."


def ranking(trial: Trial, hybrids: Sequence[str]) -> str:
    """Whether the first of the hybrids beats the others, under each protocol."""
    paper = paper_backtests(trial)
    on_test = {name: [x[x["time"] >= trial.test_from] for x in paper[name]] for name in hybrids}
    sentences = [
        f"Under the paper protocol, {forecast_standing(first_against_others(on_test))}.",
        forward_sentence(trial, hybrids[0], hybrids[1:]),
    ]
    if trial.seeds == 1:
        sentences.append("Only one seed ran, and another could change the order.")
    return " ".join(sentences)
