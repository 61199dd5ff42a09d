"""Every format that the reader knows, in the order in which each is asked."""

from slopecast.records.io.formats import (
    campbell,
    china_daily,
    ghcn,
    gsod,
    hector,
    hobo,
    insar_points,
    insar_series,
    nasa_power,
    open_meteo,
    pbo,
    rtklib,
    tenv3,
    three_gorges,
    year_blocks,
)

OF_TEXT = (
    rtklib.from_text,
    tenv3.from_text,
    hector.from_text,
    insar_series.from_text,
    ghcn.from_text,
    china_daily.from_text,
    open_meteo.from_text,
)
"""Each takes a file's text and its ending, and returns its table if the file is its own."""

OF_TABLES = (
    campbell.from_table,
    pbo.from_table,
    hobo.from_table,
    gsod.from_table,
    ghcn.from_table,
    nasa_power.from_table,
    insar_points.from_table,
    year_blocks.from_table,
    three_gorges.from_table,
    china_daily.from_table,
)
"""Each takes an ordinary table, and returns it as its maker means it if the table is its own."""
