"""`slopecast report`: a client's report on a period, as a page and CSV files for each slope."""

import argparse
from pathlib import Path

from slopecast.errors import SlopecastError, naming
from slopecast.files import write_whole
from slopecast.pipeline.settings import SlopeKeys
from slopecast.pipeline.study import Study, read_yaml
from slopecast.pipeline.watch import When, groups, watch
from slopecast.records.clock import Clock
from slopecast.reporting.slope.period import period_page
from slopecast.reporting.tables import as_csv
from slopecast.watch.period import period_summary


def arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("--from", dest="first", required=True, metavar="DATE", help="the first day")
    parser.add_argument("--to", dest="last", required=True, metavar="DATE", help="the last day")
    parser.add_argument("--slope", help="a slope or a lone site; by default, all of them")
    parser.add_argument(
        "--plan", metavar="FILE", type=Path, help="a draft action plan, in place of those in force"
    )
    parser.add_argument("--output", metavar="FOLDER", type=Path, help="else periods/FROM_TO/")


def run(namespace: argparse.Namespace) -> None:
    """Write the reports, and say where they are."""
    study = Study.find()
    sites, slopes = study.settings.every_site, groups(study.settings)
    if namespace.slope:
        if namespace.slope not in slopes:
            raise SlopecastError(f"no slope {namespace.slope!r}; there are {', '.join(slopes)}")
        slopes = {namespace.slope: slopes[namespace.slope]}
    if namespace.plan:
        draft = {"action_plan": _draft_plan(namespace.plan)}
        slopes = {name: keys.model_copy(update=draft) for name, keys in slopes.items()}
        sites = {name: keys.model_copy(update=draft) for name, keys in sites.items()}
    counts_seconds = namespace.last.replace(".", "").isdigit() and len(namespace.last) not in (4, 8)
    period = Clock(counts_seconds).span(namespace.first, namespace.last)
    name = "_".join(f"{time:%Y-%m-%d}" for time in (period.start, period.stop))
    folder = namespace.output or study.root / "periods" / name
    for slope in watch(study.root, sites, slopes, When(period.stop, train_by=period.start)):
        summary = period_summary(slope, period.start, period.stop)
        for title, table in summary.tables.items():
            write_whole(folder / f"{slope.name}-{title}.csv", as_csv(table))
        write_whole(folder / f"{slope.name}.html", period_page(slope, summary))
        print(folder / f"{slope.name}.html")


def _draft_plan(path: Path) -> tuple:
    """A YAML file with the plan's levels, on their own or under `action_plan`."""
    with naming(str(path)):
        content = read_yaml(path)
        levels = content.get("action_plan") if isinstance(content, dict) else content
        return SlopeKeys.checked({"sites": ["any"], "action_plan": levels}).action_plan
