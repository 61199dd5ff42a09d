"""Executed notebooks and summary pages as HTML without code, linked to each other."""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader
from nbconvert import HTMLExporter
from nbconvert.filters import markdown2html_mistune

from slopecast.errors import SlopecastError

SUMMARY, INDEX = "README.md", "index.html"


def pages(reports: Path) -> dict[Path, bytes]:
    """The content of every page, by its path. The folders are those of `reports`."""
    template = Environment(loader=PackageLoader(__package__, "."), autoescape=True).get_template(
        "page.html"
    )
    made = {path.relative_to(reports): path.read_bytes() for path in reports.rglob("outlook.html")}
    for source in [*reports.rglob(SUMMARY), *reports.rglob("[0-9][0-9]_*.ipynb")]:
        is_summary = source.name == SUMMARY
        page = template.render(
            title="Results" if is_summary else f"{source.parent.name}: {_title(source)}",
            links=list(_summary_links(reports, source) if is_summary else _site_links(source)),
            body=_markdown(source.read_text("utf-8")) if is_summary else _notebook(source),
            mathjax=HTMLExporter.mathjax_url.default_value,
        )
        target = source.with_name(INDEX) if is_summary else source.with_suffix(".html")
        made[target.relative_to(reports)] = page.encode()
    return made


def _title(notebook: Path) -> str:
    return notebook.stem[3:].replace("_", " ")


def _site_links(notebook: Path) -> Iterator[tuple[str, str | None]]:
    yield "Results", f"../{INDEX}"
    for each in sorted(notebook.parent.glob("[0-9][0-9]_*.ipynb")):
        yield _title(each), None if each == notebook else f"{each.stem}.html"


def _summary_links(reports: Path, summary: Path) -> Iterator[tuple[str, str]]:
    """To the summaries above and below this one, such as that of the public records."""
    if summary.parent != reports:
        yield "Results", f"../{INDEX}"
    for inner in sorted(summary.parent.glob(f"*/{SUMMARY}")):
        yield inner.parent.name, f"{inner.parent.name}/{INDEX}"


def _markdown(text: str) -> str:
    """Links to other reports lead to their pages."""
    linked = re.sub(r"(\]\([\w./-]+)\.ipynb\)", r"\1.html)", text)
    return re.sub(r'<a class="anchor-link".*?</a>', "", markdown2html_mistune(linked))


def _notebook(path: Path) -> str:
    try:
        cells = json.loads(path.read_bytes())["cells"]
    except (ValueError, KeyError):
        raise SlopecastError(f"{path} is damaged; `dvc repro` writes it again") from None
    parts = []
    for cell in cells:
        if cell["cell_type"] == "markdown":
            parts.append(_markdown("".join(cell["source"])))
        parts += map(_output, cell.get("outputs", []))
    return "\n".join(parts)


def _output(output: dict[str, Any]) -> str:
    """An output in the richest of its forms."""
    forms = output.get("data") or {"text/plain": output.get("text", "")}
    if "image/png" in forms:
        described = output.get("metadata", {}).get("image/png", {}).get("alt", "figure")
        image = "".join(forms["image/png"]).strip()
        return f'<p><img alt="{html.escape(described)}" src="data:image/png;base64,{image}"></p>'
    if "text/markdown" in forms:
        return _markdown("".join(forms["text/markdown"]))
    if "text/html" in forms:
        return "".join(forms["text/html"])
    return f"<pre>{html.escape(''.join(forms.get('text/plain', '')))}</pre>"
