"""The study's summary puts what needs attention first."""

from slopecast.reporting.summary import SiteResults, stations_table, summary_page

LEVELS = {"calm": 0, "unjudged": None, "moving": 1}


def test_a_station_without_a_level_is_listed_before_the_calm_ones():
    sites = [
        SiteResults(name, name, {}, {"outlook": {"headline": name, "level": level}}, {})
        for name, level in LEVELS.items()
    ]
    assert list(stations_table(sites).index) == ["moving", "unjudged", "calm"]


def test_so_is_a_slope():
    slopes = {
        name: {"label": name, "level": level, "headline": "", "validity": ""}
        for name, level in LEVELS.items()
    }
    page = summary_page([], slopes, "")
    assert page.index("[moving]") < page.index("[unjudged]") < page.index("[calm]")
