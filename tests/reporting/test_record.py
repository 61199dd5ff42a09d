import io
import warnings

import pandas as pd
import pytest

from slopecast import read_record
from slopecast.reporting import record as report

LABEL = "=八字门 $x$ <b>"
FILES = {
    "one reading": "2021-01-01,1,\n",
    "two seconds": "0,1,0\n1,2,0\n",
    "years apart": "2020-01-01,1,3\n2021-01-01,9,4\n2022-01-01,20,\n",
    "repaired": "".join(
        f"{day},{-9999 if n == 9 else n % 300},{n % 3}\n"
        for n, day in enumerate(pd.date_range("2020", periods=500))
    ),
}


@pytest.fixture
def record(request, tmp_path):
    (tmp_path / "slope.csv").write_text("time,displacement_mm,rain_mm\n" + FILES[request.param])
    return read_record(tmp_path / "slope.csv", label=LABEL)


@pytest.mark.parametrize("record", FILES, indirect=True)
def test_any_record_is_drawn_with_its_label_and_every_glyph(record):
    drawings = [report.readings_figure, report.repairs_figure]
    for draw in drawings + [report.annual_figure] * bool(report.has_seasons(record)):
        with warnings.catch_warnings(action="error", category=UserWarning):
            (figure := draw(record)).savefig(io.BytesIO(), dpi=40)
        assert figure.get_suptitle().startswith(LABEL)
    assert "<b>" not in report.opening_sentences(record) + report.season_sentence(record)
    assert report.coverage_table(record)["rows measured"][0] == report.scores(record)["readings"]


@pytest.mark.parametrize("record", ["repaired"], indirect=True)
def test_every_repair_is_counted_and_drawn(record):
    counts = report.repairs_table(record).set_index("kind")["count"].to_dict()
    assert counts == {"missing code": 1, "restart": 1, "withheld": 1}
    strip = report.repairs_figure(record).axes[1]
    assert [len(line.get_xdata()) for line in strip.lines] == [1, 1, 1]
    assert report.gaps_table(record)["from"].tolist() == ["2020-01-10", "2020-10-27"]
    assert report.annual_table(record)["movement (mm)"].tolist() == [364, 134]
