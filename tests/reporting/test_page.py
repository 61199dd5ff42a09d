from dataclasses import replace
from io import BytesIO

import pandas as pd
import pytest

from slopecast.datasets.stand_ins import gnss_slope
from slopecast.reporting.outlook.page import outlook_page
from slopecast.reporting.timeline import timeline_figure
from slopecast.warning.status import present_status

TEXT = "<b>白家包</b> & {{ 6 * 7 }}"


@pytest.fixture(scope="module")
def record():
    return replace(gnss_slope(end="2020-02-29", peak_mm_per_day=0), label=TEXT)


def test_the_page_is_whole_and_repeatable_and_keeps_text_as_text(record):
    def render():
        status = present_status(record)
        png = BytesIO()
        timeline_figure(record, {"default": status.warnings}).savefig(png)
        return outlook_page(
            status, [(png.getvalue(), TEXT)], [(pd.DataFrame({TEXT: [TEXT]}), TEXT)]
        )

    page = render()
    assert page == render()
    assert "<h2>Level 0 at 2020-02-29 23:00</h2>" in page
    assert "<b>" not in page.lower()
    assert "&lt;b&gt;白家包&lt;/b&gt; &amp; {{ 6 * 7 }} (simulated)" in page
    assert page.count("src=") == page.count('src="data:image/png;base64,') == 1
    assert "href" not in page
    assert page.count("not a certified alarm system") == 1


def test_a_stale_page_shows_no_level(record):
    page = outlook_page(present_status(record, as_of="2020-03-05"))
    assert "No level as of 2020-03-05 00:00: sensor silent (last reading: 2020-02-29 23:00)" in page
    assert "Level" not in page
