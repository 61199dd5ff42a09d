"""What the summary needs from every site's stages."""

from slopecast.pipeline.stage import Gap, Stage
from slopecast.pipeline.study import SUMMARY
from slopecast.reporting.style import site_name
from slopecast.reporting.summary import SiteResults


def gather(summary: Stage) -> list[SiteResults]:
    """The results of the sites in `params.yaml`; a removed site's files are passed over."""
    study, sites = summary.study, []
    for site, keys in study.params["sites"].items():
        stages = [name for name in study.stages if name != SUMMARY and site in study.sites(name)]
        results = {name: summary.peek(name, site) for name in stages}
        gaps = {name: results.pop(name).reason for name in stages if isinstance(results[name], Gap)}
        label = site_name(results["record"]) if "record" in results else keys.get("label") or site
        notebooks = {name: study.notebook(name).name for name in stages}
        wanted = {name: results[name] for name in results.keys() & SiteResults.STAGES}
        sites.append(SiteResults(site, str(label), notebooks, wanted, gaps))
    return sites
