"""The results of a whole study on one page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from slopecast.evaluation.repeats import median, median_and_range
from slopecast.reporting.comparison import chance_table
from slopecast.reporting.outlook.status import CAUTION
from slopecast.reporting.protocols import FORWARD, headline
from slopecast.reporting.tables import as_markdown, speed
from slopecast.reporting.text import left_out, literal
from slopecast.reporting.threshold_comparison.events import scores_table
from slopecast.warning.methods import METHODS
from slopecast.watch.slope import UNJUDGED_RANK

SHOWN_METHODS = ["default", "kmeans-resnet", "velocity", "velocity-tuned"]
"""Of the built-in methods. A study's own are all shown."""
TITLES = {"pooled": "Forecasts by slope"}
CAPTIONS = {
    "forecasts": "RMSE in mm, one step ahead over each site's test span. The paper protocol "
    "is scored against the denoised series, and the others against the readings. "
    "Choose settings by the "
    "last column, which is forward over the validation span.",
    "pooled": "One step ahead from the past alone, with each slope's stations pooled by time. "
    "Brackets hold 95% intervals.",
    "warnings": "Scores by event after each site's training span, with alarms from level 1.",
    "networks": "Accuracy of paper 2's networks against the K-means states, which are "
    "model-labelled.",
}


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
    """Every station by level and then speed. One that cannot be judged precedes the calm ones."""
    rows = {}
    for site in sites:
        status = site.results.get("outlook") or {
            "headline": "No data",
            "reason": site.gaps["outlook"],
        }
        rows[site.name] = {"station": site.label, "status": status["headline"]} | status
    columns = ["station", "level", "status", "velocity_mm_per_day", "holds_until", "reason"]
    table = pd.DataFrame.from_dict(rows, orient="index").reindex(columns=columns)
    table = table.astype({"level": "Int64", "velocity_mm_per_day": float}).rename_axis("site")
    ranked = table.assign(rank=table["level"].astype(float).fillna(UNJUDGED_RANK))
    ranked = ranked.sort_values(["rank", "velocity_mm_per_day"], ascending=False, kind="stable")
    return ranked[columns]


def score_tables(
    sites: Sequence[SiteResults], slopes: Mapping[str, Any]
) -> dict[str, pd.DataFrame]:
    """Each table of `CAPTIONS` for which some site has scores, by site and model."""
    recipes = {
        "forecasts": ("comparison", _forecasts),
        "warnings": ("threshold_comparison", _events),
        "networks": ("classification", _classes),
    }
    tables = {}
    for name, (stage, summarised) in recipes.items():
        scored = [site for site in sites if stage in site.results]
        if scored:
            scores = {site.name: site.results[stage]["scores"] for site in scored}
            table = summarised(pd.concat(scores, names=["site"]))
            tables[name] = table.rename({site.name: site.label for site in scored}, level="site")
    if pooled := dict(_pooled(sites, slopes)):
        tables["pooled"] = pd.concat(pooled, names=["slope"])
    return {name: tables[name] for name in CAPTIONS if name in tables}


def papers_scores(sites: Sequence[SiteResults]) -> dict[str, dict[str, float]]:
    """By site, the hybrid's errors and ResNet's scores, as medians over the seeds."""
    found: dict[str, dict[str, float]] = {site.name: {} for site in sites}
    for site in sites:
        if comparison := site.results.get("comparison"):
            found[site.name] |= headline(comparison["scores"], comparison["hybrid"])
        if classification := site.results.get("classification"):
            resnet = median(classification["scores"]).xs("kmeans-resnet", level="method")
            paper = resnet.loc["paper", ["accuracy", "precision", "recall"]].add_prefix("paper_")
            found[site.name] |= {
                "validation_accuracy": resnet.loc["forward", "validation_accuracy"],
                "forward_accuracy": resnet.loc["forward", "accuracy"],
                **paper,
            }
    return {name: scores for name, scores in found.items() if scores}


def summary_page(sites: Sequence[SiteResults], slopes: Mapping[str, Any], reports: str) -> str:
    """The page in Markdown. `reports` is the path from it to the sites' folders."""
    parts = [
        "Written by `dvc repro`. Scores use only the past, unless marked *paper protocol*. Where "
        "seeds differ, a score is their median, with their range in brackets.",
        "Each level describes the time beside it. For the present, run `slopecast status`. "
        f"[The estimator]({reports}summary/16_estimator.ipynb) has a report of its own. "
        f"*{CAUTION}*",
    ]
    if slopes:
        parts += ["## Slopes", _slopes(slopes, reports)]
    if sites:
        parts += ["## Stations", _stations(sites, reports)]
    for name, table in score_tables(sites, slopes).items():
        parts += [f"## {TITLES.get(name, name.title())}", CAPTIONS[name], as_markdown(table)]
    for site in sites:
        parts += [f"## {literal(site.label)}", _links(site, reports)]
        if "comparison" in site.results:
            parts += site.results["comparison"]["findings"]
        for stage in ("comparison", "threshold_comparison"):
            faults = site.results.get(stage, {}).get("faults", {})
            parts += [left_out(name, fault) for name, fault in faults.items()]
        for reason in dict.fromkeys(site.gaps.values()):
            stages = ", ".join(f"`{stage}`" for stage, why in site.gaps.items() if why == reason)
            parts.append(f"**Gap** in {stages}: {literal(reason)}.")
    return "\n\n".join(parts)


def _slopes(slopes: Mapping[str, Any], reports: str) -> str:
    levels = pd.Series({name: slope["level"] for name, slope in slopes.items()}, dtype=float)
    worst_first = levels.fillna(UNJUDGED_RANK).sort_values(ascending=False, kind="stable").index
    rows = [
        {
            "slope": f"[{literal(slopes[name]['label'])}]({reports}{name}/15_slope.ipynb)",
            "status": slopes[name]["headline"],
            "time": slopes[name]["validity"],
        }
        for name in worst_first
    ]
    return as_markdown(pd.DataFrame(rows), raw=("slope",))


def _stations(sites: Sequence[SiteResults], reports: str) -> str:
    links = {
        site.name: f"[{literal(site.label)}]({reports}{site.name}/{site.notebooks['outlook']})"
        for site in sites
    }
    table = stations_table(sites).drop(columns="level").assign(station=pd.Series(links))
    table.insert(2, "velocity", table.pop("velocity_mm_per_day").map(speed))
    return as_markdown(table.reset_index(drop=True), raw=("station",))


def _links(site: SiteResults, reports: str) -> str:
    files = site.notebooks | {"page to mail": "outlook.html"}
    return " · ".join(
        f"[{name.replace('_', ' ')}]({reports}{site.name}/{file})" for name, file in files.items()
    )


def _pooled(
    sites: Sequence[SiteResults], slopes: Mapping[str, Any]
) -> Iterator[tuple[str, pd.DataFrame]]:
    """For each slope with several sites that run paper 1, its hybrid against the other models."""
    compared = {x.name: x.results["comparison"] for x in sites if "comparison" in x.results}
    for slope in slopes.values():
        members = {name: compared[name] for name in slope.get("sites", ()) if name in compared}
        if len(members) > 1:
            first = next(iter(members.values()))
            runs = {site: each["one_step"] for site, each in members.items()}
            models = dict.fromkeys([first["hybrid"], *first["one_step"]])
            shared = [name for name in models if all(name in each for each in runs.values())]
            by_model = {name: {site: runs[site][name] for site in runs} for name in shared}
            yield slope["label"], chance_table(by_model)


def _forecasts(scores: pd.DataFrame) -> pd.DataFrame:
    headings = {
        FORWARD: "Forward",
        "forward_observed_rmse_mm": "Forward, drivers observed",
        "paper_rmse_mm": "Paper protocol",
        "validation_rmse_mm": "Validation",
    }
    table = median_and_range(scores[list(headings)].rename(columns=headings))
    by_site = table.groupby("site", sort=False)
    return pd.concat(rows.sort_values("Forward", kind="stable") for _, rows in by_site)


def _events(scores: pd.DataFrame) -> pd.DataFrame:
    method = scores.index.get_level_values("method")
    built_in = method.str.removesuffix(" (paper protocol)").isin(METHODS)
    return scores_table(scores[method.isin(SHOWN_METHODS) | ~built_in])


def _classes(scores: pd.DataFrame) -> pd.DataFrame:
    headings = {"forward": "Forward", "paper": "Paper protocol"}
    columns = {text: scores["accuracy"].xs(key, level="protocol") for key, text in headings.items()}
    return median_and_range(pd.DataFrame(columns))
