"""The results of a whole study on one page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from slopecast.forecasting.paper.published import TABLE_1
from slopecast.reporting.outlook.status import CAUTION
from slopecast.reporting.protocols import ranking, verdict
from slopecast.reporting.tables import as_markdown
from slopecast.reporting.text import literal
from slopecast.reporting.threshold_comparison.events import scores_table
from slopecast.warning.paper.scores import PUBLISHED

SHOWN_METHODS = ["default", "kmeans-resnet", "velocity", "velocity-tuned"]


@dataclass(frozen=True)
class SiteResults:
    """One site's notebooks, the results of `STAGES`, and the reason for each gap, by stage."""

    STAGES: ClassVar = {"outlook", "comparison", "classification", "threshold_comparison"}
    name: str
    label: str
    notebooks: dict[str, str]
    results: dict[str, Any]
    gaps: dict[str, str]


def stations_table(sites: Sequence[SiteResults]) -> pd.DataFrame:
    """Every station by level and then speed. One that cannot be judged comes last, with why."""
    rows = {}
    for site in sites:
        status = site.results.get("outlook") or {
            "headline": "No data",
            "reason": site.gaps["outlook"],
        }
        rows[site.name] = {"station": site.label, "status": status["headline"]} | status
    columns = ["station", "level", "status", "velocity_mm_per_day", "reason"]
    table = pd.DataFrame.from_dict(rows, orient="index").reindex(columns=columns)
    table = table.astype({"level": "Int64", "velocity_mm_per_day": float}).rename_axis("site")
    return table.sort_values(["level", "velocity_mm_per_day"], ascending=False, kind="stable")


def summary_page(sites: Sequence[SiteResults], reports: str) -> str:
    """The page in Markdown. `reports` is the path from it to the sites' folders."""
    parts = [
        "Written by `dvc repro`. Scores use only the past, unless marked *paper protocol*. The "
        "papers' data are not public, so their figures stand beside ours for scale only.",
        "## Stations now",
        _stations(sites, reports),
        f"*{CAUTION}*",
    ]
    for site in sites:
        parts += [f"## {literal(site.label)}", _links(site, reports)]
        if "comparison" in site.results:
            parts += _forecasts(site.results["comparison"])
        if "threshold_comparison" in site.results:
            parts += _events(site.results["threshold_comparison"])
        if "classification" in site.results:
            parts += _classes(site.results["classification"]["scores"])
        for reason in dict.fromkeys(site.gaps.values()):
            stages = ", ".join(f"`{stage}`" for stage, why in site.gaps.items() if why == reason)
            parts.append(f"**Gap** in {stages}: {literal(reason)}.")
    return "\n\n".join(parts)


def _stations(sites: Sequence[SiteResults], reports: str) -> str:
    links = {
        site.name: f"[{literal(site.label)}]({reports}{site.name}/{site.notebooks['outlook']})"
        for site in sites
    }
    table = stations_table(sites).drop(columns="level").assign(station=pd.Series(links))
    return as_markdown(table.reset_index(drop=True), raw=("station",))


def _links(site: SiteResults, reports: str) -> str:
    files = site.notebooks | {"page to mail": "outlook.html"}
    return " · ".join(
        f"[{name.replace('_', ' ')}]({reports}{site.name}/{file})" for name, file in files.items()
    )


def _forecasts(scores: pd.DataFrame) -> list[str]:
    published = TABLE_1.xs("test", level="span")["rmse_mm"]
    table = pd.DataFrame(
        {
            "Forward": scores["forward_unknown_rmse_mm"],
            "Forward, drivers observed": scores["forward_observed_rmse_mm"],
            "Paper protocol": scores["paper_rmse_mm"],
            "Published, for Baijiabao": published.reindex(scores.index),
        }
    )
    return [
        "**Forecasts.** RMSE in mm, one step ahead over the test span.",
        as_markdown(table.sort_values("Forward")),
        f"{verdict(scores, 'default')} {ranking(scores)}",
    ]


def _events(scores: pd.DataFrame) -> list[str]:
    table = scores_table(scores.filter(SHOWN_METHODS, axis="index").rename_axis("method"))
    return ["**Warnings.** Scores by event, after the training span.", as_markdown(table)]


def _classes(scores: pd.DataFrame) -> list[str]:
    accuracy = scores["accuracy"].unstack("protocol").loc[scores.loc["forward"].index]
    table = accuracy[["forward", "paper"]].set_axis(["Forward", "Paper protocol"], axis="columns")
    for place, published in PUBLISHED["accuracy"].items():
        table.loc["kmeans-resnet", f"Published, for {place}"] = published
    return ["**Paper 2's networks.** Accuracy against the K-means states.", as_markdown(table)]
