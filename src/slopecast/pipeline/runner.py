"""Run one notebook through papermill, to the same bytes every time."""

import logging
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from slopecast.errors import SlopecastError, TooShort
from slopecast.files import write_whole
from slopecast.pipeline.kernel import started_kernel
from slopecast.pipeline.study import Study

START_SECONDS = 600
"""The kernel answers once its imports are done, which takes long after a fresh installation."""


def execute(study: Study, stage: str, site: str) -> None:
    """Run the notebook and store the executed copy. A record too short leaves a stated gap."""
    # jsonschema would spend two seconds building this optional grammar, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    with started_kernel(study.root) as kernel:
        notebook = _run_in(kernel, study, stage, site)
    import nbformat

    _make_repeatable(notebook)
    write_whole(study.report(site) / study.notebook(stage).name, nbformat.writes(notebook) + "\n")
    for folder in study.outputs(stage, site):
        if not folder.suffix and not any(folder.glob("*")):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / ".gitkeep").touch()  # git drops an empty folder, and DVC would miss it


def _run_in(kernel: Any, study: Study, stage: str, site: str) -> Any:
    """The executed notebook. The slow imports are made here, while the kernel starts."""
    params = study.declared(stage, site)
    import nbformat
    import papermill

    logging.getLogger("papermill").setLevel(logging.ERROR)
    # As DVC does, so that no old result outlives a gap.
    shutil.rmtree(study.interim(stage, site), ignore_errors=True)
    for earlier in filter(Path.is_file, study.outputs(stage, site)):
        earlier.unlink()
    source = study.notebook(stage)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, source.name)
        try:
            return papermill.execute_notebook(
                source,
                draft,
                {"site": site, "params": params},
                km=kernel,
                start_timeout=START_SECONDS,
                progress_bar=False,
                request_save_on_cell_execute=False,
                stderr_file=sys.stderr,
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == SlopecastError.__name__:
                raise SlopecastError(f"{site}: {error.evalue}") from None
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
    Stage(stage, site, study.declared(stage, site)).leave_gap(reason)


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
