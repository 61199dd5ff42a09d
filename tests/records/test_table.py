import io
import zipfile
from datetime import date, time

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt

from slopecast import SlopecastError, read_record
from slopecast.records.io import table

PLAIN = "time,displacement_mm,rain_mm\n2021-03-13,1.5,0\n2021-03-14,2.5,7\n2021-03-15,4,1\n"
CHINESE = PLAIN.replace("time,displacement_mm,rain_mm", "时间,累计位移（mm）,降雨量（mm）")
TOA5 = (
    '"TOA5","12","CR1000","345","CR1000.Std.16","CPU:slide.CR1","678","Daily"\n'
    '"TIMESTAMP","RECORD","BattV_Min","Ext_Avg","Rain_Tot"\n"TS","RN","Volts","cm","mm"\n'
    '"","","Min","Avg","Tot"\n"2021-03-13 00:00:00",1,12.1,0.15,0\n'
    '"2021-03-14 00:00:00",2,"NAN",0.25,7\n"2021-03-15 00:00:00",3,12.0,0.4,1\n'
)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def old_workbook(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            sheet.write(
                r, c, cell, xlwt.easyxf(num_format_str="yyyy-mm-dd" if r and not c else "0")
            )
    book.save(file := io.BytesIO())
    return file.getvalue()


ROWS = [
    ["Date", "Displacement (mm)", "Rain (mm)"],
    [date(2021, 3, 13), 1.5, 0],
    [date(2021, 3, 14), 2.5, 7],
    [date(2021, 3, 15), 4, 1],
]
FORMS = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "spaces": PLAIN.replace(",", "   "),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": PLAIN.replace("1.5", '"1,5"').replace("2.5", '"2,5"'),
    "old Mac lines": PLAIN.replace("\n", "\r"),
    "titles and totals": "Slope 7\nPosition,31.2,110.5\nExported,2022-01-01\n\n"
    + PLAIN
    + "\nSum,8,8",
    "repeated header": PLAIN.replace("2021-03-15", "time,displacement_mm,rain_mm\n2021-03-15"),
    "unit row": PLAIN.replace("_mm,rain_mm", ",rain\nyyyy-mm-dd,[mm],[mm]"),
    "header over two lines": PLAIN.replace("displacement_mm", '"displacement\n(mm)"'),
    "unnamed time": PLAIN.removeprefix("time"),
    "trailing commas": PLAIN.replace("0\n", "0,\n").replace("7\n", "7,wet\n"),
    **{name: CHINESE.encode(name) for name in ("gbk", "utf-8", "utf-8-sig", "utf-16")},
    "TOA5": TOA5,
    "NUL in the header": PLAIN.replace("rain", "ra\0in"),
    "undated first rows": PLAIN.replace("\n", "\n,,0\n,0.1,0\n", 1),
    "commented header": "# " + PLAIN.replace(",", " "),
    "Spanish": PLAIN.replace("rain_mm", "Precipitación (mm)").encode("cp1252"),
    "xlsx": workbook(notes=[["Read me"]], data=[["Title"], [], *ROWS]),
    "xlsx with a sheet of rain": workbook(rain=[row[::2] for row in ROWS], data=ROWS),
    "xls": old_workbook(ROWS),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_readings(read, form):
    readings = read(FORMS[form]).readings
    assert readings.index.equals(pd.date_range("2021-03-13", "2021-03-15"))
    np.testing.assert_allclose(
        readings[["displacement_mm", "rain_mm"]], [[1.5, 0], [2.5, 7], [4, 1]]
    )


def test_merged_header_cells_name_the_columns_below(read):
    text = "日期,ZG1,,ZG2,\n,累计位移/mm,速率,累计位移/mm,速率\n"
    text += "2021-01-01,1,0,5,0\n2021-01-02,2,1,8,3\n"
    assert read(text, displacement_column="ZG2 累计位移/mm").displacement.tolist() == [5, 8]


def test_workbook_with_date_and_clock_cells(read):
    rows = [[date(2021, 1, 1) if n == 0 else None, time(n), n] for n in range(3)]
    record = read(workbook(data=[["Date", "Time", "Disp (mm)"], *rows]))
    assert record.time.equals(pd.date_range("2021", periods=3, freq="h"))


def test_rain_on_another_sheet(read):
    book = workbook(moves=[row[:2] for row in ROWS], gauge=[row[::2] for row in ROWS])
    assert read(book, rain_sheet="gauge").readings["rain_mm"].tolist() == [0, 7, 1]


@pytest.mark.parametrize(
    "text",
    [
        "PBO Station Position Time Series.\nBegin Date, 2021-01-01\n"
        "Offset from source file, 1.0 mm North, 2.0 mm East, 3.0 mm Vertical\n"
        "Date, North (mm), East (mm), Vertical (mm), North Std. Deviation (mm), Quality,\n"
        "2021-01-01,0.00, 0.00, 0.00, 1.8, final,\n2021-01-02,3.00, 4.00, 9.0, 1.8, final,\n",
        "PBO Station Position Time Series. Reference Frame : NAM08\nFirst Epoch : 20210101 120000\n"
        "*YYYYMMDD HHMMSS JJJJJ.JJJJ X Y Z Sx NLat Elong Height dN dE dU Sn Soln\n"
        " 20210101 120000 59215.5 -1.5 -4.5 4.5 0.1 42.6 245.1 1119.1 0.000 0.000 0.0 0.1 final\n"
        " 20210102 120000 59216.5 -1.5 -4.5 4.5 0.1 42.6 245.1 1119.1 0.003 0.004 0.0 0.1 final\n",
    ],
    ids=["csv", "pos"],
)
def test_pbo_files(read, text):
    record = read(text, azimuth=np.degrees(np.arctan2(4, 3)))
    assert record.displacement.tolist() == pytest.approx([0, 5])


def far_cell():
    book = openpyxl.load_workbook(io.BytesIO(workbook(data=ROWS)))
    book["data"]["XFD1048576"] = 1
    book.save(file := io.BytesIO())
    return file.getvalue()


def other_archive():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("slope.csv", PLAIN)
    return file.getvalue()


BAD = {
    "empty": (b"", "is empty"),
    "blank": (b"\n \n", "no table"),
    "binary": (np.random.default_rng(0).bytes(5000), "binary"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(50), "binary"),
    "prose": ("Dear all,\nthe slope moved 5 mm.\n", "no table"),
    "header only": (PLAIN.splitlines()[0], "no table"),
    "no header": (PLAIN.split("\n", 1)[1], "no header"),
    "cut line": (PLAIN[:-3], "cut off in line 4"),
    "cut date": (PLAIN[:-7], "cut off in line 4"),
    "cut quote": (TOA5[:-20], "cut off"),
    "cut xlsx": (workbook(data=ROWS)[:2000], "damaged"),
    "cut xls": (old_workbook(ROWS)[:2000], "damaged"),
    "archive": (other_archive(), "not a workbook"),
    "far cell": (far_cell(), "spans over"),
    "unquoted decimal comma": (PLAIN.replace("2.5", "2,5"), "line 3 has more numbers"),
    "prices": ("date,open,close\n2021-01-01,1,2\n2021-01-02,2,3\n", "--displacement-column"),
    "rain only": ("date,rain_mm\n2021-01-01,1\n2021-01-02,2\n", "--displacement-column"),
    "no times": ("a_mm,b_mm\n1,2\n3,4\n", "--time-column"),
    "two sheets": (workbook(a=ROWS, b=ROWS), "--sheet"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(read, name):
    content, cause = BAD[name]
    with pytest.raises(SlopecastError, match=rf"\A.*slope\.csv: .*{cause}.*\Z"):
        read(content)


def test_absent_file_folder_and_size_limit(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(table.MAX_BYTES + 10**6)
    for name, cause in {
        "absent": "No such file",
        ".": "cannot be read",
        "huge.csv": "limit",
    }.items():
        with pytest.raises(SlopecastError, match=cause):
            read_record(tmp_path / name)
