"""The figures that paper 1 printed."""

import pandas as pd

from slopecast.records.record import Record
from slopecast.series.calendar import MONTH

TABLE_1 = pd.DataFrame(
    [
        ("des-pso-elm", "training", 1.340, 1.041, 0.012, 1.000),
        ("des-pso-elm", "validation", 1.369, 1.088, 0.001, 0.999),
        ("des-pso-elm", "test", 0.657, 0.512, 0.001, 0.991),
        ("des-pso-elm", "all", 1.295, 0.998, 0.008, 1.000),
        ("des-lssvm", "training", 1.824, 1.458, 0.017, 1.000),
        ("des-lssvm", "validation", 3.829, 3.207, 0.002, 0.989),
        ("des-lssvm", "test", 3.551, 2.904, 0.002, 1.032),
        ("des-lssvm", "all", 2.542, 1.944, 0.013, 0.999),
        ("des-cnn-gru", "training", 2.045, 1.535, 0.021, 1.000),
        ("des-cnn-gru", "validation", 3.297, 2.533, 0.002, 0.999),
        ("des-cnn-gru", "test", 2.708, 2.350, 0.002, 0.961),
        ("des-cnn-gru", "all", 2.409, 1.811, 0.015, 1.000),
    ],
    columns=["model", "span", "rmse_mm", "mae_mm", "MAPE as printed", "R² as printed"],
).set_index(["model", "span"])
"""Zhu et al. (2022), Table 1, as printed. It is for Baijiabao ZG324, whose data are not public."""


def stands_in(record: Record) -> bool:
    """Whether the record is Baijiabao's stand-in, the only one beside which Table 1 has a place."""
    return record.simulated and record.interval == MONTH
