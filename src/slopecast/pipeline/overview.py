"""What the summary needs from every site's stages."""

from typing import Any

from slopecast.pipeline.results import find_gap
from slopecast.pipeline.stage import Stage
from slopecast.pipeline.study import SUMMARY
from slopecast.reporting.style import site_name
from slopecast.reporting.summary import SiteResults


def gather(summary: Stage) -> list[SiteResults]:
    """The results of the sites in `params.yaml`; a removed site's files are passed over."""
    study, sites = summary.study, []
    for site, keys in study.params["sites"].items():
        stages = [name for name in study.stages if name != SUMMARY and site in study.sites(name)]
        gaps = {name: gap.reason for name in stages if (gap := find_gap(study, name, site))}
        wanted = [name for name in stages if name in SiteResults.STAGES and name not in gaps]
        results = {name: summary.peek(name, site) for name in wanted}
        label = keys.get("label") or site
        if "record" not in gaps:
            label = site_name(summary.peek("record", site))
        notebooks = {name: study.notebook(name).name for name in stages}
        sites.append(SiteResults(site, str(label), notebooks, results, gaps))
    return sites


def gather_slopes(summary: Stage) -> dict[str, dict[str, Any]]:
    """What each slope's report found, by the slope's name."""
    return {name: summary.peek("slope", name) for name in summary.study.sites("slope")}
