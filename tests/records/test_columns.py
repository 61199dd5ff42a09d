import numpy as np
import pytest

from slopecast import SlopecastError
from slopecast.datasets.stand_ins import reservoir_slope
from slopecast.records.io.sources import Sources
from slopecast.records.io.stations import stations
from slopecast.records.site import Site


def file(header, *rows):
    width = header.count(",")
    rows = rows or [",".join(str(n * day) for n in range(1, width + 1)) for day in (1, 2, 3)]
    return "\n".join([header, *(f"2021-01-{n + 1:02},{row}" for n, row in enumerate(rows)), ""])


@pytest.mark.parametrize(
    ("header", "first_row"),
    [
        ("时间,累计位移(mm),降雨量(mm),库水位(m)", [1, 2, 3]),
        ("日期,库水位,本次位移/mm,累计位移/厘米,降雨量/毫米", [30, 4, 1]),
        (
            "Date,Velocity (mm/d),Movement [in],Precipitation (in),Water level (ft)",
            [50.8, 76.2, 1.2192],
        ),
        ("Date,Temperature,CumDisp_m,RainFall_mm,Reservoir", [2000, 3, 4]),
        ("Date,水平位移(mm),垂直位移(mm)", [1]),
        ("Date,Head scarp displacement (mm),降水量(0.1mm),Head (m)", [1, 0.2]),
        ("date-time, e (mm), error (mm)", [1]),
        ("Date,north_toe_extensometer_cm,piezometer_cm", [10]),
        ("Date,Daily mean displacement (0.01 mm),Rain (1/10 mm),Level (mmH2O)", [0.01, 0.2, 0.003]),
        ("Date,disp_0.1mm,Rain (hundredths of an inch),Level (psi)", [0.1, 0.508, 2.10917]),
        ("Date,位移(×10⁻²m),Rain (mm/10),Level (mbar)", [10, 0.2, 0.030591]),
        ("Date,Crack (mm),Rain (mm h-1),Depth to water level (ft)", [1, 48, -0.9144]),
        ("Date,Crack (mm),Rain (in/day),Level (m below ground)", [1, 50.8, -3]),
        ("Date,Displacement 1 (mm),Rain 24h (mm),Battery level", [1, 2]),
    ],
)
def test_columns_and_units_come_from_the_header(read, header, first_row):
    np.testing.assert_allclose(read(file(header)).readings.iloc[0], first_row, rtol=1e-5)


@pytest.mark.parametrize(
    ("header", "flag"),
    [
        ("date,displacement", "--unit"),
        ("date,disp_mm,rain", "--rain-unit"),
        ("date,disp_mm,rain_a_mm,rain_b_mm", "--rain-column"),
        ("date,disp_mm,level_a_m,level_b_m", "--level-column"),
        ("date,disp_raw_mm,disp_corrected_mm", "--displacement-column"),
        ("date,price", "--displacement-column"),
        ("date,humidity,boom height (m)", "--displacement-column"),
        ("date,ZG1,ZG2", "--displacement-column"),
        ("date,a_mm,b_mm", "--displacement-column"),
        ("date,RL (mm/d),GL (m),SD (mm)", "--displacement-column"),
        ("date,GL (m),rain (mm)", "--displacement-column"),
        ("date,P1 (m),P2 (m)", "--displacement-column"),
        ("date,Nedbør (mm),Forskyvning (mm)", "--displacement-column"),
        ("date,Displacement at 5 m", "--unit"),
        ("date,Displacement (mm x 10)", "--unit"),
        ("date,Daily displacement (mm)", "--increments"),
        ("date,Displacement change (mm)", "--increments"),
        ("date,disp_mm,降水量", "--rain-unit"),
        ("date,Displacement since last reading (mm)", "--increments"),
        ("date,disp_mm,Rain (0.2 mm)", "--rain-unit"),
        ("date,disp_mm,Pegel", "--level-unit"),
        ("date,disp_mm,Reservoir (%)", "--level-unit"),
        ("date,disp_mm,Water level depth (m)", "--level-kind"),
        ("date,velocity (mm/d)", "--displacement-column"),
    ],
)
def test_what_is_ambiguous_names_its_flag(read, header, flag):
    with pytest.raises(SlopecastError, match=flag):
        read(file(header))


def test_components_are_preferred_to_their_magnitude(read):
    text = file("date,North (mm),East (mm),Total displacement (mm)", "0,0,9", "30,40,9")
    assert read(text).displacement.tolist() == pytest.approx([0, 50], abs=0.01)


def test_a_compass_word_outweighs_the_letter_beside_it(read):
    text = file("date,Easting X (m),Northing Y (m)", "500,900", "500.03,900.04")
    assert read(text).observations.iloc[-1].tolist() == pytest.approx([50, 40, 30], abs=0.01)


def test_rain_needs_a_unit_however_large_it_is(read):
    with pytest.raises(SlopecastError, match="--rain-unit"):
        read(file("date,disp_mm,rain", "1,0", "2,452"))
    record = read(file("date,disp_mm,降雨量", "1,0", "2,45.2"))
    assert record.readings["rain_mm"].sum() == 45.2


def test_a_header_and_a_row_of_units_must_agree(read):
    with pytest.raises(SlopecastError, match=r"is unclear.*--unit"):
        read("date,disp_mm\n,cm\n2021-01-01,1\n2021-01-02,2\n")


def test_a_column_of_units_is_honoured(read):
    text = file("date,sensor,displacement,unit", "A,1,cm", "A,2,cm")
    assert read(text).displacement.tolist() == [10, 20]


def test_a_total_under_a_header_of_increments_is_asked_about(read, creep):
    total = creep().set_axis(["Increment (mm)"], axis=1)
    with pytest.raises(SlopecastError, match="looks like a running total"):
        read(total)
    assert read(total, increments=False).displacement.iloc[-1] == total.iloc[-1, 0]


def test_steady_increments_under_a_bare_name_are_asked_about(read, creep):
    steps = (creep(40, step=0, noise=1.5) + 0.9).set_axis(["q7"], axis=1)
    with pytest.raises(SlopecastError, match="--increments"):
        read(steps, unit="mm")
    summed = read(steps, unit="mm", increments=True).displacement
    assert summed.iloc[-1] == pytest.approx(steps["q7"].sum())


def test_a_trace_of_rain_is_zero(read):
    record = read(file("date,disp_mm,rain_mm", "1,4", "2,T"))
    assert record.readings["rain_mm"].tolist() == [4, 0]


def test_a_piezometer_is_the_level_when_named(read):
    text = file("date,disp_mm,rain_mm,pore pressure (kPa)")
    record = read(text, level_column="Pore Pressure (kPa)", rain_column=False)
    assert record.readings.iloc[0].to_dict() == pytest.approx(
        {"displacement_mm": 1, "level_m": 0.306}, abs=1e-3
    )


def test_increments_add_up_and_a_missing_one_is_an_unknown_step(read):
    record = read(file("date,位移增量(mm)", "1", "2", "", "4"))
    np.testing.assert_array_equal(record.displacement, [1, 3, np.nan, 7])
    assert record.breaks.tolist() == [False, False, False, True]


def test_increments_under_a_silent_header_are_asked_about(read):
    total = reservoir_slope().displacement.rename("Displacement (mm)")
    with pytest.raises(SlopecastError, match="--increments"):
        read(total.diff())
    summed = read(total.diff(), increments=True).displacement
    np.testing.assert_allclose(summed, total[1:] - total.iloc[0], atol=1e-9)
    assert read(total - total.groupby(total.index.year).transform("first")).breaks.any()


LONG = "date,测点,disp_mm\n" + "".join(
    f"2021-01-0{day},{name},{day * step}\n"
    for day in (1, 2, 3)
    for name, step in (("101", 1), ("B", 5))
)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (file("date,ZG1_mm,ZG2_mm,rain_mm"), ["ZG1_mm", "ZG2_mm"]),
        (file("date,G1 dN (mm),G1 dE (mm),G2 dN (mm),G2 dE (mm)"), ["G1", "G2"]),
        (file("date,X方向位移(mm),Y方向位移(mm),Z方向位移(mm)"), [""]),
        (LONG.replace("101", "Marker 1").replace("B", "Marker 2"), ["Marker 1", "Marker 2"]),
        (LONG, ["101", "B"]),
    ],
)
def test_stations_wide_and_long(tmp_path, text, names):
    (tmp_path / "all.csv").write_bytes(text.encode())
    assert list(stations(Site.given(file=tmp_path / "all.csv"), Sources())) == names


def test_stations_are_never_mixed(read):
    assert read(LONG, station=101).displacement.tolist() == [1, 2, 3]
    with pytest.raises(SlopecastError, match="--station "):
        read(LONG)
    with pytest.raises(SlopecastError, match="--station-column"):
        read(LONG.replace("测点", "kind").replace("101", "A"))
