"""The slope that the stations of one file belong to."""

from collections.abc import Sequence
from dataclasses import dataclass

from slopecast.pipeline.settings import RESERVED_NAMES, Settings
from slopecast.study.site_names import free_name, slug

MOST_WITH_STAGES = 10
"""A site's own stages take 15 s or more. A larger slope's stations share its one report."""


@dataclass(frozen=True)
class Grouping:
    """A slope, and the sites that join it."""

    slope: str
    label: str
    joining: tuple[str, ...]
    without_stages: frozenset[str]
    """Those of them that go under `stations`."""


def grouping(settings: Settings, in_file: Sequence[str], label: str) -> Grouping | None:
    """New sites join the slope of their file's other sites, or else a new one with that label."""
    new = [site for site in in_file if site not in settings.every_site]
    if not new or len(in_file) < 2:
        return None
    slope_of = {site: name for name, slope in settings.slopes.items() for site in slope.sites}
    taken = {*settings.every_site, *settings.slopes, *in_file, *RESERVED_NAMES}
    known = [slope_of[site] for site in in_file if site in slope_of]
    slope = known[0] if known else free_name(slug(label) or "slope", taken)
    joining = new if known else in_file
    bare = frozenset(new if len(in_file) > MOST_WITH_STAGES else ())
    return Grouping(slope, label, tuple(joining), bare)
