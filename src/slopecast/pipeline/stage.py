"""A notebook's link to its study: settings and earlier results in, reports out."""

import html
import json
import math
import sys
from collections.abc import Mapping
from typing import Any

import pandas as pd
from IPython.display import Image, Markdown, display
from matplotlib.figure import Figure

from slopecast.errors import SlopecastError, TooShort
from slopecast.files import write_whole
from slopecast.pipeline.results import Gap, load_result, save_result
from slopecast.pipeline.settings import Settings
from slopecast.pipeline.study import Study
from slopecast.records.site import Site
from slopecast.reporting.latex import as_latex
from slopecast.reporting.style import as_file
from slopecast.reporting.tables import as_csv, as_markdown
from slopecast.reporting.text import left_out
from slopecast.series.rounding import rounded


class Stage:
    """One run of one notebook on one site.

    `dvc repro` passes the site and the declared settings. Opened by hand, a notebook passes
    neither: it takes the first site and `params.yaml`, shows everything, and writes nothing.
    """

    def __init__(
        self, name: str, site: str | None = None, params: dict[str, Any] | None = None
    ) -> None:
        self.name, self.study = name, Study.find()
        if site is None and not self.study.sites(name):
            raise SlopecastError(f"params.yaml runs {name} on no site")
        self.site = site or self.study.sites(name)[0]
        self.writes = params is not None
        self.params = self.study.declared(name, self.site) if params is None else params
        self.figures: list[tuple[bytes, str]] = []
        self.tables: list[tuple[pd.DataFrame, str]] = []

    def settings(self, section: str) -> Any:
        """A section of `params.yaml`, typed."""
        schema: Any = Settings.model_fields[section].annotation
        return schema.checked(self.setting(section))

    def setting(self, name: str) -> Any:
        """A setting or section as written, by the dotted name under which it is declared."""
        if name not in self.params:
            raise SlopecastError(f"dvc.yaml does not declare `{name}` for stage {self.name}")
        return self.params[name]

    def site_key(self, key: str | None = None) -> Any:
        """One of the site's keys, or all of them."""
        return self.setting(f"sites.{self.site}" + (f".{key}" if key else ""))

    @property
    def keys(self) -> Site:
        """All of the site's keys, typed."""
        return Site.checked(self.site_key())

    def peek(self, stage: str, site: str | None = None) -> Any:
        """An earlier stage's result, or the `Gap` it left."""
        return load_result(self.study, stage, site or self.site)

    def load(self, stage: str) -> Any:
        """An earlier stage's result. Its gap becomes this stage's."""
        result = self.peek(stage)
        if isinstance(result, Gap):
            raise TooShort(result.reason)
        return result

    def say(self, markdown: str) -> None:
        """Show a paragraph. Pass users' text through `reporting.text.literal` first."""
        display(Markdown(markdown))

    def report_faults(self, faults: Mapping[str, str]) -> None:
        """Name each of the study's own functions that failed its check, here and on screen."""
        for name, fault in faults.items():
            self.say(left_out(name, fault))
            print(f"{self.site}: {name} {fault}; it is left out of the scores", file=sys.stderr)

    def figure(self, figure: Figure, name: str, caption: str) -> None:
        """Show a numbered figure, and keep it as PNG and in the formats that `export` adds."""
        export, png = self.settings("export"), as_file(figure, "png")
        self.write(f"figures/{self.name}/{name}.png", png)
        for ending in ("pdf", "svg"):
            if getattr(export, ending):
                self.write(f"figures/{self.name}/{name}.{ending}", as_file(figure, ending))
        display(Image(png, alt=name.replace("_", " ")))
        self.figures.append((png, caption))
        self.say(f"**Figure {len(self.figures)}.** {caption}")

    def table(self, table: pd.DataFrame, name: str, caption: str) -> None:
        """Show a numbered table and keep it. It must not list readings."""
        self.keep_table(table, name)
        self.tables.append((table, caption))
        self.say(f"**Table {len(self.tables)}.** {caption}\n\n{as_markdown(table)}")

    def keep_table(self, table: pd.DataFrame, name: str) -> None:
        """Keep a table as CSV, and as LaTeX if `export` asks for that."""
        self.write(f"tables/{self.name}/{name}.csv", as_csv(table))
        if self.settings("export").latex:
            self.write(f"tables/{self.name}/{name}.tex", as_latex(table))

    def plot_data(self, points: pd.DataFrame) -> None:
        """Keep the points that `dvc plots` draws for this stage."""
        self.write(f"plots/{self.name}.csv", as_csv(points))

    def finish(self, result: object, metrics: Mapping[str, Any]) -> None:
        """Hand `result` to later stages, and keep the few scores that `dvc exp` compares."""
        text = json.dumps(_plain(metrics), indent=2, ensure_ascii=False)
        self.write(f"metrics/{self.name}.json", text + "\n")
        if self.writes:
            save_result(self.study, self.name, self.site, result)

    def leave_gap(self, reason: str) -> None:
        """Put the reason in place of every file that the stage did not get to write."""
        if not self.study.interim(self.name, self.site).exists():
            self.finish(Gap(reason), {"gap": reason})
        stand_ins = {
            ".csv": "",
            ".json": json.dumps({"gap": reason}, ensure_ascii=False),
            ".html": f'<!doctype html><meta charset="utf-8"><p>No report: {html.escape(reason)}.',
        }
        for path in self.study.outputs(self.name, self.site):
            if path.suffix in stand_ins and not path.exists():
                self.write(str(path), stand_ins[path.suffix])

    def write(self, relative: str, content: str | bytes) -> None:
        """Keep a file in the site's report folder."""
        if self.writes:
            write_whole(self.study.report(self.site) / relative, content)


def _plain(value: Any) -> Any:
    """JSON's own types, to five figures; a score that does not exist is null, never zero."""
    if isinstance(value, Mapping):
        return {key: _plain(inner) for key, inner in value.items()}
    if pd.isna(value):
        return None
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, float):
        return float(f"{rounded(value):.5g}") if math.isfinite(value) else None
    return value
