"""Time and peak memory of each feature on simulated records, at the usual size and ten times it."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Container, Iterator
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import plain
import slopes
from page import publish

import slopecast
from slopecast.datasets.stand_ins import gnss_slope, reservoir_slope
from slopecast.forecasting.outlook import outlook
from slopecast.forecasting.paper import decomposition, elm, triggers
from slopecast.forecasting.paper.samples import Samples
from slopecast.forecasting.paper.settings import Decomposition, Periodic, Triggers
from slopecast.records.record import Record
from slopecast.reporting.tables import heading
from slopecast.warning.paper.classify import dataset
from slopecast.warning.paper.inputs import network_inputs
from slopecast.warning.paper.search import search
from slopecast.warning.paper.settings import Classification, Clustering, Search
from slopecast.warning.paper.states import find_states
from slopecast.warning.paper.training import TrainingSet, train
from slopecast.warning.paper.windows import paper_windows
from slopecast.warning.status import present_status

SEED = 77
SIZES = (1, 10)
MEASURE = """
import resource, subprocess, sys
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(code, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
Work = Callable[[], object]
Rows = Iterator[dict[str, object]]


def hourly(size: int) -> Record:
    """As many hours as Zhongma's record spans, times `size`."""
    return gnss_slope(
        SEED,
        start="1990-01-01",
        end=str(pd.Timestamp("1989-12-31") + pd.Timedelta(days=960 * size)),
    )


def daily(size: int) -> Record:
    """A thousand days of a slope that rain moves, times `size`."""
    parts = [slopes.daily(4 * seed + 1).readings for seed in range(2 * size)]
    steps = pd.concat(x.assign(displacement_mm=x["displacement_mm"].diff()) for x in parts)
    steps = steps.iloc[: 1000 * size]
    steps = steps.set_axis(pd.date_range("1990", periods=len(steps), name="time"))
    return Record(steps.assign(displacement_mm=steps["displacement_mm"].cumsum()))


def monthly(size: int) -> Record:
    """As many months as Baijiabao's record has, times `size`."""
    steps = pd.concat(reservoir_slope(SEED + each).readings.iloc[:156] for each in range(11 * size))
    steps = steps.iloc[: 164 * size]
    steps = steps.set_axis(pd.date_range("1880-12", periods=len(steps), freq="MS", name="time"))
    moved = steps["displacement_mm"].diff()
    return Record(steps.assign(displacement_mm=moved.where(moved > -50, 0).cumsum()))


def training_set(size: int) -> TrainingSet:
    """The training windows of `hourly`, under the paper protocol."""
    record = hourly(size)
    states = find_states(paper_windows(record, 48, 2), Clustering())
    return dataset(record, states, "paper", Classification()).training_set


def seconds(work: Work, repeats: int = 1) -> float:
    """The least CPU time of several calls."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def peak_mb(work: Work) -> float:
    """The most that Python and NumPy held during a call."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def command(folder: Path, *words: object, codes: Container[int] = (0,)) -> dict[str, float]:
    """Wall time of a command, and the peak memory of its largest process."""
    began = time.perf_counter()
    # A process inherits its parent's peak memory, so a small one stands in between.
    between = [sys.executable, "-S", "-c", MEASURE, *map(str, words)]
    code, peak_kb = map(int, subprocess.check_output(between, cwd=folder).split())
    if code not in codes:
        raise SystemExit(f"{words} failed")
    return {"seconds": time.perf_counter() - began, "peak_memory_MB": peak_kb / 1e3}


def race(name: str, size: int, baseline: float, ours: float, **more: float) -> dict[str, object]:
    """One row of a comparison."""
    times = {"baseline_seconds": baseline, "seconds": ours, "times_as_fast": baseline / ours}
    return {"work": name, "size": f"{size}×", **times, **more}


def methods() -> Rows:
    """PSO-ELM and the networks' inputs, beside their baselines."""
    for size in SIZES:
        inputs = np.random.default_rng(SEED).normal(size=(147 * size, 6))
        samples = Samples(inputs, np.tanh(inputs.sum(axis=1)), 115 * size, 115 * size)
        record = hourly(size)
        pairs = {
            "PSO-ELM fit": [partial(fit, Periodic(), samples) for fit in (plain.pso_elm, elm.elm)],
            "Window velocities and 29 inputs": [
                partial(plain.window_inputs, record, 48, 2),
                lambda record=record: network_inputs(
                    record, paper_windows(record, 48, 2), Classification()
                ),
            ],
        }
        for name, (baseline, ours) in pairs.items():
            fast = seconds(ours, 5)
            yield race(
                name,
                size,
                seconds(baseline, 3 if size == 1 else 1),
                fast,
                peak_memory_MB=peak_mb(ours),
            )


def networks() -> Rows:
    """60 epochs at the paper's size and 6 at ten times it, building and compiling included."""
    import slopecast.neural  # noqa: F401 (neither side pays for the import)

    for size in SIZES:
        data, settings = training_set(size), Classification(epochs=60 // size, patience=60)
        for architecture in ("resnet", "mlp"):
            network, began = getattr(settings, architecture), time.process_time()
            _, accuracies = train(data, 0, architecture, network, settings)
            ours = time.process_time() - began
            as_many = settings.model_copy(update={"epochs": len(accuracies)})
            baseline = seconds(partial(plain.keras_fit, data, architecture, as_many))
            yield race(f"{architecture} training", size, baseline, ours)


def searches() -> Rows:
    """20 draws of the MLP in 5 folds: all in turn, or dropping poor ones early on every core."""
    data, found = training_set(1), {}
    for drop_early in (True, False):
        os.environ["LOKY_MAX_CPU_COUNT"] = str(joblib.cpu_count() if drop_early else 1)
        began = time.perf_counter()
        _, table = search(
            data, "mlp", Classification(search=Search(draws=20, drop_early=drop_early))
        )
        found[drop_early] = time.perf_counter() - began, table["accuracy"].max()
    del os.environ["LOKY_MAX_CPU_COUNT"]
    scores = {"baseline_accuracy": found[False][1], "accuracy": found[True][1]}
    yield race("Random search", 1, found[False][0], found[True][0], **scores)


def _functions(size: int, folder: Path) -> dict[str, Work]:
    hours, months = hourly(size), monthly(size)
    hours.readings.to_csv(folder / f"{size}.csv")
    late_hour, late_month = (each.time[len(each.time) * 7 // 10] for each in (hours, months))
    days, rain = daily(size), daily(size + 1).readings[["rain_mm"]].iloc[1000 * size :][:7]
    return {
        "forecast, daily": partial(slopecast.forecast, days, 7),
        "backtest, daily": partial(slopecast.backtest, days, days.time[600 * size], 7),
        "outlook with scenarios, daily": partial(outlook, days, plans={"rain": rain}),
        "present_status, daily": partial(present_status, days, as_of=days.last_time),
        "read_record, hourly": partial(slopecast.read_record, folder / f"{size}.csv"),
        "forecast, hourly": partial(slopecast.forecast, hours, 24),
        "backtest, hourly": partial(slopecast.backtest, hours, late_hour, 24, 24),
        "backtest, monthly": partial(slopecast.backtest, months, late_month, 3),
        "backtest des-pso-elm, monthly": partial(
            slopecast.backtest, months, late_month, 3, model="des-pso-elm"
        ),
        "warn, hourly": partial(slopecast.warn, hours, late_hour),
        "decomposition with hindsight, monthly": partial(
            decomposition.with_hindsight, months, Decomposition()
        ),
        "level threshold, monthly": lambda: triggers.level_threshold(
            triggers.movement(months), Triggers()
        ),
        "span of rain, hourly": lambda: triggers.rain_span(triggers.movement(hours), Triggers()),
        "K-means states, hourly": lambda: find_states(paper_windows(hours, 48, 2), Clustering()),
    }


def functions() -> Rows:
    """How each function grows with ten times the readings, on one core."""
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        small, large = (_functions(size, Path(folder)) for size in SIZES)
        for name in small:
            times = [seconds(small[name], 3), seconds(large[name])]
            peaks = [peak_mb(work[name]) for work in (small, large)]
            growth = {"time_at_10×": times[1] / times[0], "memory_at_10×": peaks[1] / peaks[0]}
            yield {"function": name, "seconds": times[0], "peak_memory_MB": peaks[0], **growth}
    del os.environ["LOKY_MAX_CPU_COUNT"]


def default_sites() -> Rows:
    """`dvc repro --force` on the three simulated sites."""
    with tempfile.TemporaryDirectory() as name:
        yield {"command": "slopecast init", **command(Path(name), "slopecast", "init", ".")}
        yield {"command": "dvc repro --force", **command(Path(name), "dvc", "repro", "--force")}
        yield {"command": "dvc repro, nothing changed", **command(Path(name), "dvc", "repro")}
        for change in ("periodic.neurons=20", "decomposition.method=emd"):
            words = "dvc", "exp", "run", "-S", change
            yield {"command": " ".join(words), **command(Path(name), *words)}
        yield {"command": "slopecast pages", **command(Path(name), "slopecast", "pages")}


def own_site() -> Rows:
    """An hourly site from its file to its outlook, which is what a daily refresh reruns."""
    for size in SIZES:
        with tempfile.TemporaryDirectory() as name:
            study, export = Path(name, "study"), Path(name, "slope.csv")
            command(Path(name), "slopecast", "init", study)
            hourly(size).readings.to_csv(export)
            for words in (
                ("slopecast", "add", export),
                ("slopecast", "status"),
                ("dvc", "repro", "outlook@slope"),
            ):
                timed = command(study, *words, codes=range(4) if "status" in words else [0])
                shown = " ".join(word for word in words if isinstance(word, str))
                yield {"size": f"{size}×", "command": shown, **timed}


def watching() -> Rows:
    """`status` beside `dvc repro`: one daily station with both papers, then 200 of them."""
    rng, days = np.random.default_rng(SEED), pd.date_range(end="today", periods=1000).normalize()
    for count in (1, 200):
        moved = np.outer(range(1000), rng.random(count)) + rng.normal(size=(1000, count))
        names = [f"P{n} displacement (mm)" for n in range(count)]
        with tempfile.TemporaryDirectory() as name:
            study, export = Path(name, "study"), Path(name, "slope.csv")
            pd.DataFrame(moved.round(2), days.rename("Date"), names).to_csv(export)
            command(Path(name), "slopecast", "init", study)
            period = "--from", f"{days[-90]:%F}", "--to", f"{days[-1]:%F}"
            for words in (
                ("slopecast", "add", export),
                ("slopecast", "status"),
                ("slopecast", "report", *period),
                ("dvc", "repro"),
            ):
                timed = command(study, *words, codes=range(3) if "status" in words else [0])
                yield {"stations": count, "command": " ".join(words[:2]), **timed}


def _publish(name: str, rows: Callable[[], Rows]) -> None:
    table = pd.DataFrame(rows()).rename(columns=lambda x: heading(x).replace(" MB", " (MB)"))
    publish(name, table, index=False)


TIMINGS = {
    "methods": methods,
    "functions": functions,
    "networks": networks,
    "search": searches,
    "default-sites": default_sites,
    "watching": watching,
    "own-site": own_site,
}
PARTS = {name: partial(_publish, name, rows) for name, rows in TIMINGS.items()}
