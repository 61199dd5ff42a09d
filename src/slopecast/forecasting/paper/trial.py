"""Models on one record's spans: hybrids under both protocols and several seeds, others forward."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from slopecast import parallel
from slopecast.errors import SlopecastError, TooShort
from slopecast.forecasting.backtest import backtest_frame, past_task, run_task, with_few_trials
from slopecast.forecasting.baselines import PLAIN_RULES
from slopecast.forecasting.paper.decomposition import decompose
from slopecast.forecasting.paper.forward import forward_forecasts
from slopecast.forecasting.paper.hindsight import PaperRun, as_published
from slopecast.forecasting.paper.hybrid import Hybrid
from slopecast.forecasting.paper.settings import Decomposition, HybridSettings
from slopecast.forecasting.task import Model, Task, with_readings
from slopecast.records.clock import Moment
from slopecast.records.record import Record

SPANS = ("training", "validation", "test")
DRIVERS = ("unknown", "observed")
VALIDATION = "validation"
CASES = (*DRIVERS, VALIDATION)
"""A model runs forward over the test span with the drivers unknown and observed, and one step
ahead over the validation span with them unknown."""
MOST_ORIGINS = 150
BRIEF_STEPS = 2500
"""The ELM's runs over fewer steps than this in all end sooner than worker processes would start."""

Decomposed = Mapping[Decomposition, Mapping[str, pd.DataFrame]]
"""The results of `decompose` that are at hand, by their settings."""
Runs = dict[str, list[pd.DataFrame]]
"""By model, a frame of `backtest` for each seed."""


@dataclass(frozen=True)
class Trial:
    """A record with its spans, and the runs of the models that have been tried on it."""

    record: Record
    validation_from: pd.Timestamp
    test_from: pd.Timestamp
    horizon: int
    seeds: int
    paper: dict[str, list[PaperRun]] = field(default_factory=dict)
    forward: dict[str, Runs] = field(default_factory=lambda: {case: {} for case in CASES})
    """For each of `CASES`."""

    @classmethod
    def on(
        cls, record: Record, validation_from: Moment, test_from: Moment, horizon: int, seeds: int
    ) -> "Trial":
        """A trial that holds only the plain baselines."""
        trial = cls(
            record, record.moment(validation_from), record.moment(test_from), horizon, seeds
        )
        check_spans(record, trial.validation_from, trial.test_from)
        return trial.with_models(PLAIN_RULES)

    def __or__(self, other: "Trial") -> "Trial":
        """Both trials' models. Of two with one name, this trial's is kept."""

        def joined(own: dict, others: dict) -> dict:
            return own | {name: runs for name, runs in others.items() if name not in own}

        forward = {case: joined(self.forward[case], other.forward[case]) for case in CASES}
        return replace(self, paper=joined(self.paper, other.paper), forward=forward)

    def with_models(self, models: Mapping[str, Model | Sequence[Model]]) -> "Trial":
        """The trial joined by these models, each alone or as a list with one for each seed."""
        forward: dict[str, Runs] = {case: {} for case in CASES}
        for name, given in models.items():
            seeded = [given] if callable(given) else given
            for case in CASES:
                runs = [self._run(case, model) for model in seeded]
                if all(rows["forecast_mm"].notna().any() for rows in runs):
                    forward[case][name] = runs
        return self | replace(self, forward=forward)

    def with_hybrids(
        self, hybrids: Mapping[str, Hybrid], decomposed: Decomposed | None = None
    ) -> "Trial":
        """The trial joined by these hybrids, with successive seeds, under both protocols."""
        if taken := set(hybrids) & set(self.forward["unknown"]):
            raise SlopecastError(f"two models are called {min(taken)!r}; rename one")
        parts = dict(decomposed or {})
        for settings in (hybrid.settings.decomposition for hybrid in hybrids.values()):
            if settings not in parts:
                parts[settings] = decompose(self.record, settings)
        jobs = [
            (seeded, parts[seeded.decomposition])
            for hybrid in hybrids.values()
            for seeded in repeated(hybrid.settings, self.seeds)
        ]
        only_elms = all(hybrid.parts["learner"] == "elm" for hybrid in hybrids.values())
        brief = only_elms and len(jobs) * len(self.record.time) < BRIEF_STEPS
        bare = type(self)(self.record, self.validation_from, self.test_from, self.horizon, 1)
        # From the last, which is the slower of the paper's rivals, so that the cores end together.
        done = reversed(parallel.run(bare._run_hybrid, jobs[::-1], "Hybrids", brief=brief))
        for name in hybrids:
            runs, forecasts = zip(*(next(done) for _ in range(self.seeds)), strict=True)
            # One that had too few examples before the validation span has no score there.
            forward = {
                case: {name: [each[case] for each in forecasts]}
                if forecasts[0][case]["forecast_mm"].notna().any()
                else {}
                for case in CASES
            }
            self = self | replace(self, paper={name: list(runs)}, forward=forward)
        return self

    def task(self, case: str) -> Task:
        """What a model is asked in one of `CASES`. The first origin is on the eve of its span."""
        time = self.record.time
        validation, test = time.searchsorted([self.validation_from, self.test_from])
        if case != VALIDATION:
            step = math.ceil((len(time) - test) / MOST_ORIGINS)
            return past_task(self.record, time[test - 1], self.horizon, step, case)
        step = math.ceil((test - validation) / MOST_ORIGINS)
        origins = with_readings(self.record, np.arange(validation - 1, test - 1, step))
        return Task(self.record, origins, 1, validation - 1, step)

    def one_step(self, case: str = "unknown", models: Iterable[str] | None = None) -> Runs:
        """The forecasts one step ahead in one of `CASES`: of all models, or of some in order."""
        runs = self.forward[case]
        return {name: [x[x["lead"] == 1] for x in runs[name]] for name in models or runs}

    def span_of(self, times: pd.Series | pd.Index) -> np.ndarray:
        """The name of the span that each time belongs to."""
        edges = pd.DatetimeIndex([self.validation_from, self.test_from])
        return np.array(SPANS)[edges.searchsorted(times, "right")]

    def _run(self, case: str, model: Model) -> pd.DataFrame:
        task = self.task(case)
        if len(task.origins):
            return run_task(task, model)
        return backtest_frame(task, *np.empty((3, 0, task.horizon)))

    def _run_hybrid(
        self, job: tuple[HybridSettings, Mapping[str, pd.DataFrame]]
    ) -> tuple[PaperRun, dict[str, pd.DataFrame]]:
        """One seed under both protocols. Forward, all cases share their fits."""
        settings, parts = job
        paper = as_published(
            settings, self.record, parts["paper"], self.validation_from, self.test_from
        )
        test, validation = self.task("unknown"), self.task(VALIDATION)
        origins = np.union1d(with_few_trials(test)[0].origins, validation.origins)
        everywhere = replace(test, origins=origins)
        forecasts = forward_forecasts(settings, parts["forward"], everywhere, [False, True])

        def looked_up(task: Task) -> np.ndarray:
            rows = origins.searchsorted(task.origins)
            return forecasts[int(task.drivers_observed), rows, : task.horizon]

        looked_up.costly = True  # type: ignore[attr-defined]
        forward = {drivers: self._run(drivers, looked_up) for drivers in DRIVERS}
        return paper, forward | {VALIDATION: without_intervals(validation, looked_up(validation))}


def repeated(settings: HybridSettings, seeds: int) -> list[HybridSettings]:
    """The settings with successive seeds, from their own."""
    return [settings.changed({"periodic": each}) for each in settings.periodic.repeats(seeds)]


def without_intervals(task: Task, forecast: np.ndarray) -> pd.DataFrame:
    """The frame of `backtest`, where no interval is wanted."""
    return backtest_frame(task, forecast, *np.full((2, *forecast.shape), np.nan))


def check_spans(record: Record, validation_from: pd.Timestamp, test_from: pd.Timestamp) -> None:
    """Refuse spans that are out of order, or that hold next to nothing."""
    if validation_from >= test_from:
        raise SlopecastError("validation_from must come before test_from")
    read = record.displacement.dropna().index
    counts = np.diff([0, *read.searchsorted([validation_from, test_from]), len(read)])
    for span, count in zip(SPANS, counts, strict=True):
        if count < 2:
            raise TooShort(
                f"the {span} span has under 2 readings; see validation_from and test_from"
            )
