"""The Jupyter kernel in which the stages' notebooks run, one after another."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty

from jupyter_client import AsyncKernelClient, AsyncKernelManager, BlockingKernelClient
from jupyter_core.utils import run_sync

from slopecast.errors import SlopecastError
from slopecast.pipeline.processor import instruction_sets, same_rounding

ARGUMENTS = ["--log-level=ERROR", "--HistoryManager.enabled=False"]
CLEANING = "from slopecast.pipeline.clean_start import start_clean; start_clean({!r})"


class Kernel:
    """A kernel that rounds alike on every run, as its worker processes do."""

    def __init__(self, folder: Path) -> None:
        os.environ["JUPYTER_PATH"] = str(
            Path(sys.prefix, "share", "jupyter")
        )  # not a user's kernel
        repeatable = same_rounding(instruction_sets(), os.environ) | {"PYTHONHASHSEED": "0"}
        self.manager = AsyncKernelManager(kernel_name="python3", client_factory=_Client)
        run_sync(self.manager.start_kernel)(
            extra_arguments=ARGUMENTS, cwd=str(folder), env=os.environ | repeatable
        )
        self._folder, self._requests = folder, BlockingKernelClient()
        self._requests.load_connection_info(self.manager.get_connection_info())
        self._requests.start_channels(iopub=False, stdin=False, hb=False, control=False)
        self.clean()

    def clean(self) -> None:
        """Have it forget the last notebook and get ready for the next, while the caller goes on."""
        self._requests.execute(CLEANING.format(str(self._folder)), silent=True)

    def wait(self, variables: dict[str, str]) -> None:
        """Wait until it is clean, and has these environment variables."""
        last = self._requests.execute(f"__import__('os').environ.update({variables})", silent=True)
        while run_sync(self.manager.is_alive)():
            with suppress(Empty):
                reply = self._requests.get_shell_msg(timeout=1)
                if reply["content"]["status"] != "ok":
                    raise SlopecastError(f"the kernel failed: {reply['content'].get('evalue')}")
                if reply["parent_header"]["msg_id"] == last:
                    return
        raise SlopecastError("the kernel stopped before it had run the notebook")

    def stop(self) -> None:
        """End it and its workers, from any thread. joblib's tracker outlasts them, to tidy up."""
        import psutil

        with suppress(psutil.Error):
            kernel = psutil.Process(self.manager.provisioner.pid)  # type: ignore[union-attr]
            for worker in kernel.children(recursive=True):
                with suppress(psutil.Error):
                    worker.terminate()
            kernel.kill()
        self.manager.cleanup_connection_file()


class _Client(AsyncKernelClient):
    """Jupyter's client, without the fifth of a second that it waits for stray messages."""

    async def wait_for_ready(self, timeout: float | None = None) -> None:
        """Ask until the kernel's broadcast comes through, so that no cell's output is missed."""
        while True:
            await self.kernel_info(reply=True, timeout=timeout)
            with suppress(Empty):
                await self.get_iopub_msg(timeout=0.05)
                return
