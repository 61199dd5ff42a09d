"""The hybrid's optimiser: a particle swarm (the paper's equations 7 and 8), or another search."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from slopecast.forecasting.paper.settings import Swarm
from slopecast.parts import checked_numbers, own_function

Cost = Callable[[np.ndarray], np.ndarray]
"""The validation RMSE of each position. It gets many at once, one a row."""

# Without this file, pyswarms writes report.log and takes over the root logger.
QUIET = {"LOG_CFG": str(Path(__file__).with_name("pyswarms_logging.yaml"))}


def optimise(
    optimiser: Any, cost: Cost, untuned: np.ndarray, budget: Swarm, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """The best position in [-1, 1]ⁿ that the optimiser finds, and the best cost after each round.

    Without an optimiser it is `untuned`. A random search tries as many positions as the swarm.
    """
    if optimiser == "pso":
        return particle_swarm(cost, len(untuned), budget, seed)
    if optimiser == "none":
        return untuned, cost(untuned[None])
    if optimiser == "random":
        shape = budget.iterations, budget.particles, len(untuned)
        positions = np.random.default_rng(seed).uniform(-1, 1, shape)
        costs = np.array([cost(one_round) for one_round in positions])
        best = positions.reshape(-1, len(untuned))[costs.argmin()]
        return best, np.minimum.accumulate(costs.min(axis=1))
    tried = []

    def cost_of_one(position: np.ndarray) -> float:
        tried.append(cost(np.array([position], dtype=float)).item())
        return tried[-1]

    best = own_function(optimiser, seed)(cost_of_one, len(untuned))
    return checked_numbers(optimiser, best, untuned.shape), np.minimum.accumulate(tried)


def particle_swarm(
    cost: Cost, dimensions: int, settings: Swarm, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """`optimise` by pyswarms' global-best swarm."""
    callers_state = np.random.get_state()  # noqa: NPY002 (pyswarms draws from the global stream)
    np.random.seed(seed)  # noqa: NPY002
    try:
        with patch.dict(os.environ, QUIET):
            from pyswarms.single import GlobalBestPSO

            swarm = GlobalBestPSO(
                settings.particles,
                dimensions,
                {"w": settings.inertia, "c1": settings.cognitive, "c2": settings.social},
                bounds=(-np.ones(dimensions), np.ones(dimensions)),
                bh_strategy="nearest",
                velocity_clamp=(-0.5, 0.5),
            )
            _, best = swarm.optimize(cost, settings.iterations, verbose=False)
    finally:
        np.random.set_state(callers_state)  # noqa: NPY002
    return best, np.array(swarm.cost_history)
