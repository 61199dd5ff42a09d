"""Run one notebook through papermill, to the same bytes every time."""

import logging
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from slopecast.errors import SlopecastError, TooShort
from slopecast.files import write_whole
from slopecast.pipeline.kernel import Kernel
from slopecast.pipeline.study import FINGERPRINTS, WRITES_VARIABLE, Study

START_SECONDS = 600
"""The kernel answers once its imports are done, which takes long after a fresh installation."""


class Runner:
    """Runs the stages of the study in the working directory, all in one kernel."""

    def __init__(self) -> None:
        # jsonschema would spend two seconds on this optional grammar, which no notebook needs.
        sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
        os.environ[WRITES_VARIABLE] = "1"
        self._kernel: Kernel | None = None

    def run(self, stage: str, site: str) -> None:
        """Run one stage."""
        study = Study(Path.cwd())
        self._kernel = self._kernel or Kernel(study.root)
        if stage == FINGERPRINTS:
            from slopecast.pipeline.fingerprints import Fingerprints

            Fingerprints(study).write()
        else:
            execute(self._kernel, study, stage, site)

    def clean(self) -> None:
        """Get the kernel ready for another stage."""
        if self._kernel:
            self._kernel.clean()

    def stop(self) -> None:
        """End the kernel and its workers."""
        if self._kernel:
            self._kernel.stop()


def execute(kernel: Kernel, study: Study, stage: str, site: str) -> None:
    """Run the notebook and store the executed copy. A record too short leaves a stated gap."""
    notebook = _run_in(kernel, study, stage, site)
    import nbformat

    _make_repeatable(notebook)
    write_whole(study.report(site) / study.notebook(stage).name, nbformat.writes(notebook) + "\n")
    for folder in study.outputs(stage, site):
        if not folder.suffix and not any(folder.glob("*")):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / ".gitkeep").touch()  # git drops an empty folder, and DVC would miss it


def _run_in(kernel: Kernel, study: Study, stage: str, site: str) -> Any:
    """The executed notebook. The slow imports are made here, while the kernel gets ready."""
    params = study.declared(stage, site)
    import nbformat
    import papermill

    logging.getLogger("papermill").setLevel(logging.ERROR)
    # As DVC does, so that no old result outlives a gap.
    shutil.rmtree(study.interim(stage, site), ignore_errors=True)
    for earlier in filter(Path.is_file, study.outputs(stage, site)):
        earlier.unlink()
    source = study.notebook(stage)
    kernel.wait({"DVC_STAGE": os.environ["DVC_STAGE"]})
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, source.name)
        try:
            return papermill.execute_notebook(
                nbformat.read(source, as_version=4),  # papermill would format a path's braces
                draft,
                {"site": site, "params": params},
                km=kernel.manager,
                start_timeout=START_SECONDS,
                progress_bar=False,
                request_save_on_cell_execute=False,
                stderr_file=sys.stderr,
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == SlopecastError.__name__:
                whose = "" if error.evalue.startswith("params.yaml:") else f"{site}: "
                raise SlopecastError(whose + error.evalue) from None
            if error.ename != TooShort.__name__:
                raise SystemExit(str(error)) from None
            notebook = nbformat.read(draft, as_version=4)
            _end_at_gap(notebook, error.evalue)
            _leave_gap(study, stage, site, error.evalue)
            return notebook


def _end_at_gap(notebook: Any, reason: str) -> None:
    from nbformat.v4 import new_markdown_cell

    from slopecast.reporting.text import literal

    cells = [
        cell for cell in notebook.cells if "papermill-error-cell-tag" not in cell.metadata.tags
    ]
    last = next(place for place, cell in enumerate(cells) if cell.metadata.papermill.exception)
    cells[last].outputs = [out for out in cells[last].outputs if out.output_type != "error"]
    gap = f"## Gap\n\n**This report stops here.** The reason: {literal(reason)}."
    notebook.cells = [*cells[: last + 1], new_markdown_cell(gap)]


def _leave_gap(study: Study, stage: str, site: str, reason: str) -> None:
    from slopecast.pipeline.stage import Stage

    print(f"{site}: the {stage} report stops early: {reason}", file=sys.stderr)
    Stage(stage, site).leave_gap(reason)


def _make_repeatable(notebook: Any) -> None:
    """Drop what differs between runs: timings, paths, random ids and progress bars."""
    notebook.metadata = {
        "kernelspec": notebook.metadata.kernelspec,
        "language_info": {"name": "python"},
    }
    for place, cell in enumerate(notebook.cells):
        cell.id = f"cell-{place}"
        cell.metadata = {"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {}
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if out.get("name") != "stderr"]
