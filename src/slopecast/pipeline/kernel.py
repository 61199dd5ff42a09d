"""The Jupyter kernel in which a stage's notebook runs."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync

from slopecast.pipeline.processor import instruction_sets, same_rounding

ARGUMENTS = [
    "--log-level=ERROR",
    "--HistoryManager.enabled=False",
    "--IPKernelApp.exec_lines=import slopecast.pipeline.stage",  # as every notebook is about to
]


@contextmanager
def started_kernel(folder: Path) -> Iterator[AsyncKernelManager]:
    """A kernel that loads pandas and Matplotlib on another core while the caller goes on.

    It and its worker processes round alike on every run, and are stopped at the end.
    """
    os.environ["JUPYTER_PATH"] = str(Path(sys.prefix, "share", "jupyter"))  # not a user's kernel
    repeatable = same_rounding(instruction_sets(), os.environ) | {"PYTHONHASHSEED": "0"}
    manager = AsyncKernelManager(kernel_name="python3")
    run_sync(manager.start_kernel)(
        extra_arguments=ARGUMENTS, cwd=str(folder), env=os.environ | repeatable
    )
    try:
        yield manager
    finally:
        if manager.has_kernel:  # papermill stops one that does not answer
            run_sync(manager.shutdown_kernel)(now=True)
