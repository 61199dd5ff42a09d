"""`slopecast status`: what is happening now, from the study's files and the clock."""

import argparse
import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn

from filelock import FileLock, Timeout

from slopecast.commands.printing import say
from slopecast.errors import SlopecastError, cause_of
from slopecast.files import write_whole
from slopecast.forecasting.paper.settings import Triggers
from slopecast.pipeline.study import Study
from slopecast.pipeline.watch import When, exit_code, groups, watch
from slopecast.records.clock import Clock
from slopecast.reporting.slope.document import slope_document
from slopecast.reporting.slope.page import slope_page
from slopecast.reporting.slope.terminal import status_table
from slopecast.watch.change_log import HOOK_SECONDS, ChangeLog
from slopecast.watch.slope import UNKNOWN, Slope, worst_exit_code

FOLDER, REPLAY_FOLDER = "status", "replay"
WAIT_SECONDS = 2 * HOOK_SECONDS


def arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("--json", action="store_true", help="print one JSON document, not a table")
    parser.add_argument("--as-of", metavar="TIME", help="replay the past, in place of the clock")
    parser.add_argument(
        "--on-change",
        metavar="COMMAND",
        help="a shell command that gets each change as JSON on its standard input",
    )
    parser.add_argument(
        "--output", metavar="FOLDER", type=Path, help=f"for the pages and the log; else {FOLDER}/"
    )
    parser.error = _fail  # type: ignore[method-assign]  # its own 2 means an alarm here


def run(namespace: argparse.Namespace) -> NoReturn:
    """Exit as a monitoring plugin does: 2 for level 2 or 3, 1 for level 1, 3 if unknown, else 0.

    An error never hides an alarm that was found before it.
    """
    codes: list[int] = []
    try:
        _check(namespace, codes)
    except Exception as error:
        print(f"slopecast: {cause_of(error)}", file=sys.stderr)
        codes.append(UNKNOWN)
    raise SystemExit(worst_exit_code(codes))


def _check(namespace: argparse.Namespace, codes: list[int]) -> None:
    study, as_of = Study.find(), namespace.as_of
    settings = study.settings
    if as_of is not None:
        Clock(elapsed=True).moment(as_of)  # refuses what is neither a date nor seconds
    # A replay keeps a log of its own, so that it cannot hide or fake a change of the present.
    folder = namespace.output or study.root / FOLDER
    folder = folder if as_of is None else folder / REPLAY_FOLDER

    def judged(log: ChangeLog) -> tuple[list[Slope], dict[str, Any]]:
        last_levels = log.last_levels if as_of is None else {}
        slopes = watch(study.root, settings.every_site, groups(settings), When(as_of), last_levels)
        codes.append(exit_code(slopes))
        return slopes, {
            "checked_at": as_of or datetime.now().astimezone().isoformat(timespec="seconds"),
            "exit_code": codes[0],
            "slopes": [slope_document(slope) for slope in slopes],
        }

    def show(slopes: list[Slope], document: dict[str, Any]) -> None:
        say(json.dumps(document, indent=2) if namespace.json else status_table(slopes))

    try:
        lock = FileLock(folder / ".lock").acquire(WAIT_SECONDS)
    except (Timeout, OSError) as error:
        slopes, document = judged(ChangeLog(folder))  # reading the log needs no lock
        show(slopes, document | {"exit_code": worst_exit_code([*codes, UNKNOWN])})
        cause = "another run holds it" if isinstance(error, Timeout) else error.strerror
        raise SlopecastError(f"{folder}: cannot be written ({cause})") from None
    with lock:
        log = ChangeLog(folder)
        slopes, document = judged(log)
        text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
        try:
            show(slopes, document)
            log.append(document["slopes"], document["checked_at"])
            write_whole(folder / "status.json", text)
            _write_pages(folder, slopes, settings.triggers)
        finally:  # last, so that it can mail the new pages; and also if one could not be made
            if namespace.on_change:
                log.deliver(namespace.on_change, study.root)


def _write_pages(folder: Path, slopes: list[Slope], triggers: Triggers) -> None:
    """A page that cannot be made costs no other, and the old one must not stand in for it."""
    failures = []
    for slope in slopes:
        path = folder / f"{slope.name}.html"
        try:
            write_whole(path, slope_page(slope, triggers))
        except Exception as error:
            path.unlink(missing_ok=True)
            failures.append(error)
    if failures:
        raise failures[0]


def _fail(message: str) -> NoReturn:
    print(f"slopecast status: {message}", file=sys.stderr)
    raise SystemExit(UNKNOWN)
