"""Particle swarm optimisation (the paper's equations 7 and 8), by pyswarms."""

import os
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numpy as np

from slopecast.forecasting.paper.settings import Swarm

# Without this file, pyswarms writes report.log and takes over the root logger.
QUIET = {"LOG_CFG": str(Path(__file__).with_name("pyswarms_logging.yaml"))}


def minimise(
    cost: Callable[[np.ndarray], np.ndarray], dimensions: int, settings: Swarm, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """The best position in [-1, 1]ⁿ, and the best cost after each iteration.

    `cost` gets the whole swarm, one particle a row.
    """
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
