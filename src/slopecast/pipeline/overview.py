"""What the summary needs from every site's stages."""

from typing import Any

from slopecast.pipeline.results import Gap
from slopecast.pipeline.stage import Stage
from slopecast.pipeline.study import SUMMARY
from slopecast.reporting.style import site_name
from slopecast.reporting.summary import SiteResults


def gather(summary: Stage) -> list[SiteResults]:
    """The results of the sites in `params.yaml`; a removed site's files are passed over."""
    study, sites = summary.study, []
    for site, keys in study.params["sites"].items():
        stages = [name for name in study.stages if name != SUMMARY and site in study.sites(name)]
        found = {name: summary.peek(name, site) for name in stages}
        gaps = {name: gap.reason for name, gap in found.items() if isinstance(gap, Gap)}
        results = {name: found[name] for name in SiteResults.STAGES & set(stages) - set(gaps)}
        label = (keys.get("label") or site) if "record" in gaps else site_name(found["record"])
        notebooks = {name: study.notebook(name).name for name in stages}
        sites.append(SiteResults(site, str(label), notebooks, results, gaps))
    return sites


def gather_slopes(summary: Stage) -> dict[str, dict[str, Any]]:
    """What each slope's report found, by the slope's name."""
    slopes = summary.study.settings.slopes
    return {name: summary.peek("slope", name) | {"sites": slopes[name].sites} for name in slopes}
