"""A notebook's link to its study: settings and earlier results in, reports out."""

import html
import json
import math
import os
import re
import sys
from collections.abc import Mapping
from functools import reduce
from typing import Any

import pandas as pd
from IPython.display import Image, Markdown, display
from matplotlib.figure import Figure

from slopecast.errors import SlopecastError, TooShort
from slopecast.files import write_whole
from slopecast.pipeline.overrides import differences, nested
from slopecast.pipeline.own_code import forget_own_modules, with_own_parts
from slopecast.pipeline.results import Gap, Results
from slopecast.pipeline.study import WRITES_VARIABLE, Study
from slopecast.records.record import Record
from slopecast.records.site import Site
from slopecast.reporting.latex import as_latex
from slopecast.reporting.style import as_file
from slopecast.reporting.tables import as_csv, as_markdown
from slopecast.reporting.text import left_out
from slopecast.series.rounding import rounded

LONGEST_FILE_STEM = 60
"""In characters: file systems allow 255 bytes, and a character may take four."""


class Stage:
    """One run of one notebook on one site.

    Only under `dvc repro` does it write. Run by hand, it takes the first site unless given one,
    lays `params` over `params.yaml`, and computes any earlier result that is missing or stale.
    """

    def __init__(
        self, name: str, site: str | None = None, params: Mapping[str, Any] | None = None
    ) -> None:
        if not isinstance(params, Mapping | None):
            raise SlopecastError('params must be like {"periodic": {"neurons": 30}}, or None')
        self.name, self.study = name, Study.find(nested(params or {}))
        self.writes = WRITES_VARIABLE in os.environ
        self._sections: dict[str, Any] = {}
        self.study.settings  # noqa: B018 (a faulty setting stops every stage)
        if site is None and not self.study.sites(name):
            raise SlopecastError(f"params.yaml runs {name} on no site")
        self.site = site or self.study.sites(name)[0]
        self._declared = self.study.setting_names(name, self.site)
        self._results = Results(self.study, by_hand=not self.writes)
        self.figures: list[tuple[bytes, str]] = []
        self.tables: list[tuple[pd.DataFrame, str]] = []
        self.result: object = None
        forget_own_modules()
        if not self.writes and (
            changed := list(differences(self.study.written, self.study.params))
        ):
            print(f"Nothing is written, and `params` sets {'; '.join(changed)}.", file=sys.stderr)

    def settings(self, section: str) -> Any:
        """A section of `params.yaml`, typed, and with any of the study's own parts loaded."""
        if section not in self._sections:
            written = self.setting(section)
            if section != "outlook":  # whose `method` is a whole warning method, and no part
                written = with_own_parts(self.study, written)
            self._sections[section] = getattr(self.study.settings, section).changed(written)
        return self._sections[section]

    def sections(self, *names: str) -> dict[str, Any]:
        """Several sections by name, as `Hybrid` takes them."""
        return {name: self.settings(name) for name in names}

    def setting(self, name: str) -> Any:
        """A setting or section as written, by the dotted name under which it is declared."""
        if name not in self._declared:
            raise SlopecastError(f"dvc.yaml does not declare `{name}` for stage {self.name}")
        return reduce(lambda section, key: section.get(key, {}), name.split("."), self.study.params)

    def site_key(self, key: str | None = None) -> Any:
        """One of the site's keys, or all of them."""
        return self.setting(f"sites.{self.site}" + (f".{key}" if key else ""))

    @property
    def keys(self) -> Site:
        """All of the site's keys, typed."""
        return Site.checked(self.site_key())

    def peek(self, stage: str, site: str | None = None) -> Any:
        """An earlier stage's result, or the `Gap` it left."""
        return self._results.load(stage, site or self.site)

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

    def keep_forecasts(self, tables: Mapping[str, pd.DataFrame]) -> None:
        """Keep each model's forecasts as a CSV file that is named after it."""
        taken: set[str] = set()
        for model, table in tables.items():
            stem = re.sub(r"\W+", "-", model.casefold()).strip("-")[:LONGEST_FILE_STEM] or "model"
            while stem in taken:
                stem += "-2"
            taken.add(stem)
            self.write(f"forecasts/{stem}.csv", as_csv(table))

    def plot_data(self, points: pd.DataFrame, ending: str = "") -> None:
        """Keep the points that `dvc plots` draws for this stage."""
        self.write(f"plots/{self.name}{ending}.csv", as_csv(points))

    def finish(self, result: object, metrics: Mapping[str, Any]) -> None:
        """Hand `result` to later stages, and keep the few scores that `dvc exp` compares."""
        text = json.dumps(_plain(metrics), indent=2, ensure_ascii=False)
        self.write(f"metrics/{self.name}.json", text + "\n")
        # Rounded, since `dvc.lock` holds its checksum and should not depend on the processor.
        # Readings are not, or two stages would fit their models to different ones.
        self.result = rounded(result, but=Record)
        if self.writes:
            self._results.save(self.name, self.site, self.result)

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
