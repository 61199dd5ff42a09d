import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def field_data():
    """The folder of public records, which tests never download."""
    folder = Path(os.environ.get("SLOPECAST_DATA", ""))
    if not (folder / "stampa" / "stampa.csv").exists():
        pytest.skip("SLOPECAST_DATA does not name a folder with the public records")
    return folder


@pytest.fixture
def one_process(monkeypatch):
    """Keep parallel work in this process, which has TensorFlow loaded already."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
