"""What one stage hands to later ones, kept in `data/interim`.

The record is kept in an open format. The other results are a cache of Python objects, which only
the code that made them may load. A stamp beside each result says what it was made from.
"""

import hashlib
import json
import pickle
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

from IPython.core.inputtransformer2 import TransformerManager
from IPython.utils.capture import capture_output

from slopecast.errors import SlopecastError, TooShort
from slopecast.files import write_whole
from slopecast.pipeline.fingerprints import Fingerprints, code_cells
from slopecast.pipeline.study import Study
from slopecast.records.record import Record
from slopecast.records.store import load_record, save_record

GAP_FILE, RESULT_FILE, STAMP_SUFFIX = "gap.txt", "result.pkl", ".stamp"

_computed_by_hand: dict[tuple[Path, str, str], tuple[str, bytes]] = {}
"""Each stage's latest, with its ancestry, so that a notebook can be run again at no cost."""


@dataclass(frozen=True)
class Gap:
    """Stands in for the result of a stage that the record could not support."""

    reason: str


class Results:
    """A study's results. `by_hand`, one that is missing or stale is computed, and not kept."""

    def __init__(self, study: Study, *, by_hand: bool) -> None:
        self._study, self._by_hand = study, by_hand
        self._fingerprints = Fingerprints(study)
        self._code = cache(lambda stage: _digest(self._fingerprints.of_code(stage)))

    def save(self, stage: str, site: str, result: object) -> None:
        """Keep a stage's result with its stamp, if `dvc.yaml` expects one."""
        folder = self._study.interim(stage, site)
        if folder not in self._study.outputs(stage, site):
            return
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
                pickler.dump(result)
        stamp = f"{self._code(stage)}\n{self._inputs(stage, site)}\n"
        write_whole(folder.with_suffix(STAMP_SUFFIX), stamp)

    def load(self, stage: str, site: str) -> Any:
        """A stage's result, or the `Gap` it left."""
        if self._by_hand and not self._is_current(stage, site):
            return self._computed(stage, site)
        # Under DVC only the code is checked. DVC sees to the rest, and files may grow meanwhile.
        if not (stamp := self._stamp(stage, site)):
            raise SlopecastError(f"run `dvc repro {stage}@{site}` first")
        if stamp[0] != self._code(stage):
            raise SlopecastError(f"{stage}@{site} was run with other code; run `dvc repro` first")
        folder = self._study.interim(stage, site)
        if (folder / GAP_FILE).exists():
            return Gap((folder / GAP_FILE).read_text("utf-8"))
        if (folder / RESULT_FILE).exists():
            return pickle.loads((folder / RESULT_FILE).read_bytes())
        return load_record(folder)

    def _stamp(self, stage: str, site: str) -> list[str]:
        folder = self._study.interim(stage, site)
        path = folder.with_suffix(STAMP_SUFFIX)
        return path.read_text("ascii").split() if path.exists() and folder.exists() else []

    def _inputs(self, stage: str, site: str) -> str:
        """One checksum for all that `dvc.yaml` says a stage depends on."""
        settings = json.dumps(self._study.declared(stage, site), sort_keys=True, default=_unique)
        dependencies = self._study.dependencies(stage, site)
        return _digest(settings, *map(self._fingerprints.of_dependency, dependencies))

    def _earlier(self, stage: str, site: str) -> list[str]:
        folders = (self._study.root / name for name in self._study.dependencies(stage, site))
        return [each.name for each in folders if each == self._study.interim(each.name, site)]

    def _is_current(self, stage: str, site: str) -> bool:
        made_from_these = self._stamp(stage, site)[1:] == [self._inputs(stage, site)]
        return made_from_these and all(
            self._is_current(x, site) for x in self._earlier(stage, site)
        )

    def _ancestry(self, stage: str, site: str) -> str:
        earlier = (self._ancestry(each, site) for each in self._earlier(stage, site))
        return _digest(self._inputs(stage, site), *earlier)

    def _computed(self, stage: str, site: str) -> Any:
        key, ancestry = (self._study.root, stage, site), self._ancestry(stage, site)
        if _computed_by_hand.get(key, [None])[0] != ancestry:
            print(f"Computing {stage}@{site}, which is missing or stale.", file=sys.stderr)
            # Kept as bytes, so that a notebook which changes its copy changes no later one.
            _computed_by_hand[key] = ancestry, pickle.dumps(self._run_notebook(stage, site))
        return pickle.loads(_computed_by_hand[key][1])

    def _run_notebook(self, stage: str, site: str) -> Any:
        """Run the stage's cells here, showing nothing. They leave the result in their `stage`."""
        names: dict[str, Any] = {"site": site, "params": self._study.overrides}
        exec("from IPython import get_ipython\nfrom IPython.display import display", names)
        try:
            with capture_output(stderr=False):
                for cell in code_cells(self._study.notebook(stage)):
                    exec(TransformerManager().transform_cell(cell), names)
        except TooShort as error:
            if getattr(names.get("stage"), "result", None) is None:
                return Gap(str(error))
        return names["stage"].result


def _digest(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()


def _unique(_: object) -> str:
    """A function or estimator among `params` may have changed, so it never matches a stamp."""
    return uuid4().hex
