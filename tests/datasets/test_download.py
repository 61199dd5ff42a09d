import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from slopecast.datasets import public as download
from slopecast.errors import SlopecastError


@pytest.fixture
def served(tmp_path, monkeypatch):
    """One source on a loopback server, and an empty data folder."""
    (tmp_path / "slope.csv").write_bytes(b"readings")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/slope.csv"
        source = {"url": url, "sha256": hashlib.sha256(b"readings").hexdigest()}
        monkeypatch.setattr(download, "SOURCES", {"hill/slope.csv": source})
        monkeypatch.setenv("SLOPECAST_DATA", str(tmp_path / "data"))
        yield tmp_path / "slope.csv"
        server.shutdown()


def test_a_record_is_downloaded_once(served):
    assert download.fetch("hill/slope.csv").read_bytes() == b"readings"
    served.unlink()
    assert download.fetch("hill/slope.csv").read_bytes() == b"readings"


def test_a_failed_download_says_which_file_goes_where(served):
    served.unlink()
    with pytest.raises(SlopecastError, match=r"Save http://\S+ as \S+data/hill/slope.csv"):
        download.fetch("hill/slope.csv")


def test_a_changed_file_is_refused_and_kept(served):
    path = download.fetch("hill/slope.csv")
    path.write_bytes(b"edited")
    with pytest.raises(SlopecastError, match="not the published file"):
        download.fetch("hill/slope.csv")
    assert path.read_bytes() == b"edited"


def test_every_checksum_matches_the_public_files(field_data):
    assert all(download.fetch(name).is_relative_to(field_data) for name in download.SOURCES)
