import numpy as np
import pytest

from slopecast import SlopecastError


def column(cells, header="displacement_mm"):
    rows = (f"2021-01-{day:02};{cell}" for day, cell in enumerate(cells, 1))
    return "\n".join([f"time;{header}", *rows, ""])


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.234,5", "1.240", "1 250,5"], [1234.5, 1240, 1250.5]),
        (["1,234.5", "1,240", "1'250.5"], [1234.5, 1240, 1250.5]),
        (["0,125", "1,250", "2,5"], [0.125, 1.25, 2.5]),
        (["1.125", "1.250", "1.375"], [1.125, 1.25, 1.375]),
        (["(3.5)", "2.5-", "−1.5", "１．５", "2.5E+00"], [-3.5, -2.5, -1.5, 1.5, 2.5]),
        (["1", "n/a", "#DIV/0!", "about 3", "inf", "5", "6", "7"], [1, *[np.nan] * 4, 5, 6, 7]),
        (["1", "-9999", "3", "9999", "-999.9", "6"], [1, np.nan, 3, np.nan, np.nan, 6]),
        (["993", "996", "999", "1002"], [993, 996, 999, 1002]),
    ],
)
def test_numbers_as_people_type_them(read, cells, numbers):
    np.testing.assert_allclose(read(column(cells), sign=1).displacement, numbers)


def test_units_in_cells(read):
    assert read(column(["1 cm", "2 cm"], "displacement")).displacement.tolist() == [10, 20]
    with pytest.raises(SlopecastError, match="mixes the units cm and mm"):
        read(column(["1 cm", "20 mm"]))


@pytest.mark.parametrize("cells", [["1,234", "1,250"], ["998", "1.250"]])
def test_a_mark_that_could_be_either_is_asked_about(read, cells):
    with pytest.raises(SlopecastError, match="--decimal"):
        read(column(cells))
    last = {
        read(column(cells), decimal=mark, sign=1).readings.max().iloc[0]
        for mark in ("point", "comma")
    }
    assert 1250 in last and len(last) == 2


def test_dropped_cells_are_counted(read):
    record = read(column(["1", "broken", "3", "-9999", "5", "77", "-", "8"]), missing=77)
    assert record.repairs["kind"].tolist() == ["unreadable", "missing code", "missing code"]
