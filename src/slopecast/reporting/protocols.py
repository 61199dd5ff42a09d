"""Forecast scores under both protocols, as a table, sentences and metrics.

The scores are those of `side_by_side`, with a row for each model and seed.
"""

import pandas as pd

from slopecast.evaluation.repeats import beats, clear_winner, median, median_and_range, outcome
from slopecast.evaluation.scores import SIGNIFICANCE
from slopecast.forecasting.models import BASELINES, HYBRIDS
from slopecast.reporting.tables import number, over_seeds
from slopecast.reporting.text import listed

PROTOCOLS = {
    "paper": "paper",
    "forward_observed": "forward, drivers observed",
    "forward_unknown": "forward, drivers unknown",
}
FORWARD = "forward_unknown_rmse_mm"
PAPERS_CHOICE = "des-pso-elm"
SIDE_BY_SIDE = (
    "One step ahead over the test span: the median over the seeds, with their range. The paper "
    "protocol is scored against the denoised series, the forward one against raw readings. Skill "
    "is 1 − RMSE / persistence's RMSE."
)


def in_words(scores: pd.DataFrame) -> pd.DataFrame:
    """Medians and ranges, with headings for readers."""
    headings = {
        f"{protocol}_{score}": f"{name}: {words}"
        for score, name in (("rmse_mm", "RMSE (mm)"), ("skill", "Skill"))
        for protocol, words in PROTOCOLS.items()
    }
    return median_and_range(scores[list(headings)].rename(columns=headings))


def headline(scores: pd.DataFrame, model: str) -> dict[str, float]:
    """The two scores of a model that experiments are compared by, as medians over the seeds."""
    own = median(scores).loc[model]
    return {"paper_rmse_mm": own["paper_rmse_mm"], "forward_rmse_mm": own[FORWARD]}


def verdict(scores: pd.DataFrame, model: str, chance: pd.DataFrame | None = None) -> str:
    """How a model fares with the past alone, against the best plain baseline.

    With the model's `chance_table`, it adds whether the difference is more than chance.
    """
    rmse = scores[FORWARD]
    plain = median(rmse).filter(BASELINES).idxmin()
    own, rival = rmse.xs(model), rmse.xs(plain)
    relation = outcome(own, rival) or "neither beats nor loses to"
    said = (
        f"With the past alone, `{model}` has an RMSE of **{over_seeds(own)} mm**. On this test "
        f"span it {relation} the best plain baseline, `{plain}`, at {over_seeds(rival)} mm."
    )
    if chance is None or pd.isna(p_value := chance.loc[plain, "p_value"]):
        return said
    luck = "is more than chance" if p_value < SIGNIFICANCE else "could be chance"
    return f"{said} The difference {luck} (p = {number(p_value)})."


def ranking(scores: pd.DataFrame) -> str:
    """Whether paper 1's winner beats the other hybrids under each protocol, whatever the seed."""
    hybrids = scores[scores.index.get_level_values("model").isin(HYBRIDS)]
    sentences = []
    for column, opening in (("paper_rmse_mm", "Under the paper protocol"), (FORWARD, "Forward")):
        errors = hybrids[column]
        others = errors.drop(PAPERS_CHOICE, level="model").groupby("model", sort=False)
        better = [f"`{name}`" for name, own in others if beats(own, errors.xs(PAPERS_CHOICE))]
        if clear_winner(errors) == PAPERS_CHOICE:
            found = f"the paper's choice, `{PAPERS_CHOICE}`, beats both other hybrids"
        elif better:
            found = f"the paper's choice, `{PAPERS_CHOICE}`, loses to {listed(better)}"
        else:
            found = "no hybrid beats both others beyond the range of the seeds"
        sentences.append(f"{opening}, {found}.")
    if len(hybrids.loc[PAPERS_CHOICE]) == 1:
        sentences.append("Only one seed ran, and another could change the order.")
    return " ".join(sentences)
