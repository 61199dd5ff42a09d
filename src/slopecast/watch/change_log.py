"""The log of changes, which only ever grows, and their delivery to the user's command."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from slopecast.errors import SlopecastError
from slopecast.files import write_whole
from slopecast.watch.slope import Logged

LOG_FILE, DELIVERED_FILE = "changes.jsonl", "delivered"
HOOK_SECONDS = 300
"""A command that takes longer has failed, and must not hold up the next run."""
SLOPE_FACTS = ("level", "plan_level", "exit_code")
STATION_FACTS = ("level", "condition", "plan_level")
"""A change of any of these is logged."""

Entry = dict[str, Any]


class ChangeLog:
    """One line of JSON for each change of a slope. To write, hold the folder's lock."""

    def __init__(self, folder: Path) -> None:
        self._path, self._delivered = folder / LOG_FILE, folder / DELIVERED_FILE
        text = self._path.read_bytes() if self._path.exists() else b""
        self._cut_off = not text.endswith(b"\n") and bool(text)
        self._entries: list[Entry] = []
        for line in text.splitlines():
            with suppress(ValueError):  # a run that was killed may have left part of a line
                self._entries.append(json.loads(line))
        self._slopes = {entry["slope"]: entry for entry in self._entries}
        self._stations = {x["site"]: x for entry in self._entries for x in entry["stations"]}

    @property
    def last_levels(self) -> dict[str, Logged]:
        """For each station, with the time of the reading with which it reached that level."""
        found: dict[str, Logged] = {}
        for station in (x for entry in self._entries for x in entry["stations"]):
            if found.get(station["site"], Logged()).level != station["last_level"]:
                found[station["site"]] = Logged(station["last_level"], station["time"])
        return found

    def append(self, slopes: Sequence[Entry], checked_at: str) -> None:
        """Log each of these slopes' documents that differs from the last one logged."""
        for slope in slopes:
            before = self._slopes.get(slope["slope"], {})
            changed = [
                station | _previous(self._stations.get(station["site"], {}), STATION_FACTS)
                for station in (*slope["stations"], *slope["retired"])
                if _differs(station, self._stations.get(station["site"]), STATION_FACTS)
            ]
            if changed or _differs(slope, before, SLOPE_FACTS):
                facts = {key: value for key, value in slope.items() if key != "retired"}
                heading = {"id": len(self._entries) + 1, "checked_at": checked_at}
                self._write(
                    heading | facts | _previous(before, SLOPE_FACTS) | {"stations": changed}
                )

    def deliver(self, command: str, folder: Path) -> None:
        """Hand the command each change that it has not yet taken, oldest first.

        The first time, those are each slope's latest. A failure leaves the change for next time.
        """
        for entry in self._entries[self._delivered_count() :]:
            try:
                # The change goes in on standard input alone, so no label is ever run.
                subprocess.run(
                    command,
                    shell=True,
                    cwd=folder,
                    input=json.dumps(entry).encode() + b"\n",
                    stdout=sys.stderr.fileno(),
                    timeout=HOOK_SECONDS,
                    check=True,
                )
            except subprocess.SubprocessError as error:
                cause = "too slow"
                if isinstance(error, subprocess.CalledProcessError):
                    cause = f"exit status {error.returncode}"
                raise SlopecastError(
                    f"the --on-change command failed ({cause}); "
                    f"change {entry['id']} will be offered again"
                ) from None
            write_whole(self._delivered, f"{entry['id']}\n")

    def _delivered_count(self) -> int:
        """How many changes the command has taken.

        A count that is damaged or longer than the log starts anew. Otherwise it would hold back
        every new change.
        """
        with suppress(FileNotFoundError, ValueError):
            count = int(self._delivered.read_text())
            if 0 <= count <= len(self._entries):
                return count
        latest = {entry["slope"]: entry["id"] for entry in self._entries}
        count = min(latest.values(), default=1) - 1
        write_whole(self._delivered, f"{count}\n")
        return count

    def _write(self, entry: Entry) -> None:
        if not self._entries:  # any count of deliveries belongs to a log that was moved away
            self._delivered.unlink(missing_ok=True)
        line = json.dumps(entry, ensure_ascii=False) + "\n"
        with self._path.open("ab") as log:
            log.write((b"\n" if self._cut_off else b"") + line.encode())
            log.flush()
            os.fsync(log.fileno())
        self._cut_off = False
        self._entries.append(entry)


def _differs(now: Entry, before: Entry | None, facts: Sequence[str]) -> bool:
    return not before or any(now[fact] != before[fact] for fact in facts)


def _previous(before: Entry, facts: Sequence[str]) -> Entry:
    return {f"previous_{fact}": before.get(fact) for fact in facts}
