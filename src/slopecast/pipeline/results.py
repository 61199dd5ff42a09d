"""What one stage hands to later ones, kept in `data/interim`.

The record is kept in an open format. The other results are a cache of Python objects, which only
the code that made them may load.
"""

import pickle
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from slopecast.errors import SlopecastError
from slopecast.pipeline.fingerprints import CORE, code_fingerprint, declared_code
from slopecast.pipeline.study import Study
from slopecast.records.record import Record
from slopecast.records.store import load_record, save_record
from slopecast.series.rounding import rounded

GAP_FILE, MAKER_FILE = "gap.txt", "made_by.txt"
RESULT_FILE = "result.pkl"


@dataclass(frozen=True)
class Gap:
    """Stands in for the result of a stage that the record could not support."""

    reason: str


def save_result(study: Study, stage: str, site: str, result: object) -> None:
    """Keep a stage's result, with the fingerprint of the code that made it.

    It is rounded, since `dvc.lock` holds its checksum and should not depend on the processor.
    """
    folder = study.interim(stage, site)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    if isinstance(result, Gap):
        (folder / GAP_FILE).write_bytes(result.reason.encode())
    elif isinstance(result, Record):
        save_record(result, folder)
    else:
        with (folder / RESULT_FILE).open("wb") as file:
            pickler = pickle.Pickler(file, protocol=5)
            pickler.fast = True  # or the bytes tell which objects came from which process
            pickler.dump(rounded(result))
    (folder / MAKER_FILE).write_bytes(_maker(study, stage).encode())


def load_result(study: Study, stage: str, site: str) -> Any:
    """A stage's result, or the `Gap` it left."""
    if gap := find_gap(study, stage, site):
        return gap
    folder = study.interim(stage, site)
    if (folder / RESULT_FILE).exists():
        return pickle.loads((folder / RESULT_FILE).read_bytes())
    return load_record(folder)


def find_gap(study: Study, stage: str, site: str) -> Gap | None:
    """The gap that a stage left, if any, without loading its result."""
    folder = _current_folder(study, stage, site)
    return Gap((folder / GAP_FILE).read_text("utf-8")) if (folder / GAP_FILE).exists() else None


def _current_folder(study: Study, stage: str, site: str) -> Path:
    folder = study.interim(stage, site)
    if not (folder / MAKER_FILE).exists():
        raise SlopecastError(f"run `dvc repro {stage}@{site}` first")
    if (folder / MAKER_FILE).read_text("utf-8") != _maker(study, stage):
        raise SlopecastError(f"{stage}@{site} was run with other code; run `dvc repro` first")
    return folder


def _maker(study: Study, stage: str) -> str:
    """The code that shapes a result. Neither the figures' code nor the reader's is part of it.

    If they were, a change to them that leaves a result as it was would rerun all that follows.
    """
    declared = [] if stage == "record" else declared_code(study, stage)
    return code_fingerprint([x for x in (*CORE, *declared) if not x.startswith("reporting")])
