"""Independent pieces of work, on this machine's cores or on a Dask cluster."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import joblib
from tqdm import tqdm

from slopecast.errors import SlopecastError

Item = TypeVar("Item")
Result = TypeVar("Result")

SCHEDULER_VARIABLE = "SLOPECAST_SCHEDULER"
CONNECT_SECONDS = 10
START_SECONDS = 4
"""Work that takes less on one core ends before more would have paid for their start."""


def run(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    description: str | None,
    *,
    brief: bool = False,
) -> list[Result]:
    """Apply `function` to each item, in order, with a progress bar if it is described and slow.

    `brief` work ends sooner than local worker processes would start, so it stays in this one
    unless there is a cluster. So does work that a worker starts, since the other cores are taken.
    Each item must carry its own seed.
    """
    in_a_worker = bool(joblib.parallel.get_active_backend()[0].nesting_level)
    with _backend(1 if brief or in_a_worker or len(items) < 2 else -1):
        results = joblib.Parallel(return_as="generator")(map(joblib.delayed(function), items))
        if description is None:
            return list(results)
        return list(tqdm(results, description, len(items), delay=1, leave=False))


@contextmanager
def _backend(local_jobs: int) -> Iterator[None]:
    address = os.environ.get(SCHEDULER_VARIABLE)
    if not address:
        with joblib.parallel_config(n_jobs=local_jobs):
            yield
        return
    try:
        from distributed import Client

        client = Client(address, timeout=CONNECT_SECONDS)
    except ImportError:
        raise SlopecastError(f"{SCHEDULER_VARIABLE} needs slopecast's `cluster` extra") from None
    except (OSError, ValueError):
        raise SlopecastError(
            f"no Dask scheduler answers at {address}; start one, or unset {SCHEDULER_VARIABLE}"
        ) from None
    with client, joblib.parallel_config(backend="dask", n_jobs=-1):
        yield
