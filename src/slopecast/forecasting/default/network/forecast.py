"""The network's forecast for a task, with its 90% interval."""

import numpy as np

from slopecast.forecasting.baselines import persistence
from slopecast.forecasting.default.cycles import daily_cycle
from slopecast.forecasting.default.network.layers import answer, shipped_networks
from slopecast.forecasting.default.network.questions import Questioner
from slopecast.forecasting.default.water import driver
from slopecast.forecasting.task import Task
from slopecast.motion.track import FEWEST_READINGS

DOUBT = 0.25
"""The network allows for a surge on any slope, so it drifts a little on one at rest. Dropping what
is so small beside the interval lowered the error on real records and on another simulator."""
LEAN_BELOW, LEAN_ABOVE = 0.9, 1.2
"""Moving further than forecast is the costly surprise. So the interval leans down the slide: it
still covers nine readings in ten, but only a third of its misses lie above it."""
FORECASTS_AT_ONCE = 10_000
"""Origins times leads. It bounds the memory, and keeps the arrays within the processor's cache."""


def network_forecast(task: Task) -> np.ndarray:
    """Forecast, lower and upper bound, stacked. A first reading is forecast to stay as it is."""
    readings_so_far = task.record.displacement.notna().cumsum().to_numpy()[task.origins]
    found = np.stack([persistence(task)] * 3)
    if readings_so_far[-1] > 1:
        swing, swing_ahead = daily_cycle(task)
        position = task.record.displacement.to_numpy() - swing
        moved, below, above = _answers(task, position)
        middle = position[task.origins, None] + moved + swing_ahead
        answered = np.stack([middle, middle - LEAN_BELOW * below, middle + LEAN_ABOVE * above])
        found[:, readings_so_far > 1] = answered[:, readings_so_far > 1]
    found[1:, readings_so_far < FEWEST_READINGS] = np.nan
    return found


def _answers(task: Task, position_mm: np.ndarray) -> np.ndarray:
    """The mean of the networks' answers."""
    questioner = Questioner(task, position_mm, driver(task, "rain_mm"), driver(task, "level_m"))
    count, parts = max(1, FORECASTS_AT_ONCE // task.horizon), []
    for first in range(0, len(task.origins), count):
        questions = questioner.at(slice(first, first + count))
        answers = [answer(questions, each, doubt=DOUBT) for each in shipped_networks()]
        parts.append(np.mean(answers, axis=0))
    return np.concatenate(parts, axis=1)
