"""Against a real Dask scheduler and two workers on loopback."""

import os
import signal
import socket
import threading

import pandas as pd
import pytest
from distributed import LocalCluster

import slopecast
from slopecast import parallel
from slopecast.datasets.stand_ins import gnss_slope, reservoir_slope
from slopecast.warning.paper.classify import dataset
from slopecast.warning.paper.search import search
from slopecast.warning.paper.settings import Classification, Clustering, Search
from slopecast.warning.paper.states import find_states
from slopecast.warning.paper.windows import paper_windows

pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def address():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        yield cluster.scheduler_address


def test_work_goes_to_the_workers(address, monkeypatch):
    monkeypatch.setenv(parallel.SCHEDULER_VARIABLE, address)

    def worker(_):
        from distributed import get_worker

        return get_worker().address

    assert all("127.0.0.1" in each for each in parallel.run(worker, range(4), "", brief=True))


def test_a_backtest_and_a_search_give_the_local_results(address, monkeypatch, one_process):
    record = gnss_slope(0, start="2020-06-01", end="2020-07-10")
    settings = Classification(epochs=5, search=Search(draws=2, folds=2, drop_early=False))
    states = find_states(paper_windows(record, 48, 2), Clustering())
    training_set = dataset(record, states, "paper", settings).training_set

    def work():
        rows = slopecast.backtest(reservoir_slope(), "2017-01", model="des-pso-elm")
        return rows, search(training_set, "mlp", settings)[1]

    local = work()
    monkeypatch.setenv(parallel.SCHEDULER_VARIABLE, address)
    for ours, theirs in zip(local, work(), strict=True):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


def test_a_killed_worker_loses_no_result(address, monkeypatch, tmp_path):
    monkeypatch.setenv(parallel.SCHEDULER_VARIABLE, address)
    killed, tester = tmp_path / "killed", os.getpid()

    def square(number):
        if number == 5 and not killed.exists() and os.getpid() != tester:
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number**2

    assert parallel.run(square, range(12), "") == [number**2 for number in range(12)]
    assert killed.exists()


def test_a_local_worker_shares_its_own_work_with_no_other_thread():
    def stays_in_its_thread(_):
        threads = parallel.run(lambda _: threading.get_ident(), range(4), None)
        return set(threads) == {threading.get_ident()}

    assert parallel.run(stays_in_its_thread, range(2), None) == [True, True]


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(parallel.SCHEDULER_VARIABLE, f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(slopecast.SlopecastError, match="no Dask scheduler answers at tcp"):
            parallel.run(abs, [1, 2], "")
