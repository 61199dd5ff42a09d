import numpy as np
import pandas as pd
import pytest

from slopecast import read_record


@pytest.fixture
def read(tmp_path):
    """Read text, bytes or a frame as a file; a frame's index becomes the `time` column."""

    def write(content, name):
        path = tmp_path / name
        if isinstance(content, pd.Series | pd.DataFrame):
            content = content.to_csv(index_label="time")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(content, **keys):
        for key in {"rain_file", "level_file"} & set(keys):
            keys[key] = write(keys[key], f"{key}.csv")
        return read_record(write(content, "slope.csv"), **keys)

    return read


@pytest.fixture
def creep():
    """Steady, noisy sliding as a frame with one clean column."""

    def creep(count=200, freq="D", step=2.0, noise=0.5, seed=0, start="2021-01-01"):
        moved = step * np.arange(count) + np.random.default_rng(seed).normal(0, noise, count)
        times = pd.date_range(start, periods=count, freq=freq)
        return pd.DataFrame({"displacement_mm": moved.round(2)}, times)

    return creep
