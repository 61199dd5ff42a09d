"""One process runs all the stages of a `dvc repro`, and ends soon after the last.

Loading the libraries and compiling the networks take longer than most notebooks do. So the command
that DVC runs for a stage only hands it to that process, and starts one if there is none. While it
waits for a stage, a *lease* file holds its address. Whoever removes that file has the process.
"""

import hashlib
import io
import os
import socket
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from threading import Event, Thread

from slopecast.errors import SlopecastError
from slopecast.files import write_whole

LEASES = Path(".dvc", "tmp", "slopecast")
STAGE_VARIABLE = "DVC_STAGE"
"""The only variable that differs from one stage's environment to the next."""
IDLE_SECONDS = 5
"""DVC starts the next stage well within this. If it does not, that stage starts another process."""


def run_stage(root: Path, stage: str, site: str) -> None:
    """Have a stage run, and pass on what it says and any error."""
    lease = root / LEASES / _key(root)
    with _taken(lease) or _started(root, lease) as connection:
        connection.send((stage, site, os.environ.get(STAGE_VARIABLE, "")))
        try:
            while isinstance(message := connection.recv(), str):
                print(message, end="", file=sys.stderr, flush=True)
        except (EOFError, OSError):
            raise SlopecastError(
                f"the process that ran {stage} stopped; is memory short?"
            ) from None
    if message:
        raise message


def _key(root: Path) -> str:
    """What stages must share to share a process, whose workers keep the code they first read."""
    code = [*Path(__file__).parents[1].rglob("*.*"), *(root / "models").rglob("*.py")]
    edited = sorted((str(x), x.stat().st_mtime_ns) for x in code if x.suffix != ".pyc")
    variables = sorted(item for item in os.environ.items() if item[0] != STAGE_VARIABLE)
    shared = socket.gethostname(), sys.executable, str(root), edited, variables
    return hashlib.sha256(repr(shared).encode()).hexdigest()[:16]


def _taken(lease: Path) -> Connection | None:
    with suppress(OSError):  # there is none, another stage was first, or its process has ended
        address = lease.read_text("utf-8")
        lease.unlink()
        return Client(address)
    return None


def _started(root: Path, lease: Path) -> Connection:
    # It outlives this command, so it must hold none of the pipes on which DVC's caller waits.
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, lease],
        cwd=root,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    assert process.stdout
    with process.stdout as first_words:
        if not (address := first_words.readline().decode().strip()):
            raise SlopecastError("the process that runs the stages could not start")
    return Client(address)


def _serve(lease: Path) -> None:
    """Run stage after stage, until one fails, its command is stopped, or no more come."""
    listener = Listener()
    address = str(listener.address)
    print(address, flush=True)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    connection = listener.accept()
    from slopecast.pipeline.runner import Runner

    runner = Runner()

    def end() -> None:
        try:
            runner.stop()
            listener.close()
            Path(address).parent.rmdir()  # Python made it for the socket
        finally:
            os._exit(0)

    while True:
        stage, site, os.environ[STAGE_VARIABLE] = connection.recv()
        finished, connected = Event(), Event()
        Thread(target=_end_if_dropped, args=(connection, finished, end), daemon=True).start()
        with redirect_stderr(_Relay(connection)):
            error = _error_of(lambda: runner.run(stage, site))  # noqa: B023 (it is called at once)
        finished.set()
        if not error:
            error = _error_of(lambda: write_whole(lease, address))
        with suppress(OSError):
            connection.send(error)
        if error:
            end()
        Thread(target=_end_if_idle, args=(lease, connected, end), daemon=True).start()
        runner.clean()
        connection = listener.accept()
        connected.set()


def _error_of(work: Callable[[], None]) -> BaseException | None:
    try:
        work()
    except (SlopecastError, SystemExit) as error:
        return error
    except Exception:
        return SystemExit(traceback.format_exc())
    return None


def _end_if_dropped(connection: Connection, finished: Event, end: Callable[[], None]) -> None:
    """The command sends nothing more, so anything that comes is the end of its connection."""
    with suppress(OSError):
        connection.poll(timeout=None)
    if not finished.is_set():
        end()


def _end_if_idle(lease: Path, connected: Event, end: Callable[[], None]) -> None:
    if connected.wait(IDLE_SECONDS):
        return
    try:
        lease.unlink()
    except OSError:  # a stage has just taken it, and should be here in a moment
        if connected.wait(IDLE_SECONDS):
            return
    end()


class _Relay(io.TextIOBase):
    """Sends what a stage says to the command that waits for it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def write(self, text: str) -> int:
        self._connection.send(text)
        return len(text)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
