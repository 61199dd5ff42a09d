"""The outlook as one HTML page that needs no other file, so that it can be mailed."""

from base64 import b64encode
from collections.abc import Sequence

import pandas as pd
from jinja2 import Environment, PackageLoader

from slopecast.reporting.outlook.status import CAUTION, headline, sentences
from slopecast.reporting.style import GREY, LEVEL_COLOURS, site_name
from slopecast.reporting.tables import flat, heading, number
from slopecast.warning.status import Status


def outlook_page(
    status: Status,
    figures: Sequence[tuple[bytes, str]] = (),
    tables: Sequence[tuple[pd.DataFrame, str]] = (),
) -> str:
    """The status, then each PNG figure and each table with its caption. All text is escaped."""
    templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    return templates.get_template("page.html").render(
        site=site_name(status.record),
        headline=headline(status),
        sentences=sentences(status),
        colour=GREY if status.level is None else LEVEL_COLOURS[status.level],
        figures=[(b64encode(png).decode(), caption) for png, caption in figures],
        tables=[(_html(table), caption) for table, caption in tables],
        caution=CAUTION,
    )


def _html(table: pd.DataFrame) -> str:
    named = flat(table).rename(columns=heading)
    return named.to_html(index=False, border=0, escape=True, float_format=number, na_rep="–")
