"""Editing the sites of `params.yaml` while its comments stay where they are."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, CommentedMap, CommentedSeq, CommentToken
from ruamel.yaml.error import CommentMark
from ruamel.yaml.representer import SafeRepresenter

from slopecast.pipeline.settings import NEEDED_KEYS, Settings
from slopecast.study.grouping import Grouping


def round_trip_yaml() -> YAML:
    """A reader and writer that keeps comments, quotes and layout."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(sequence=4, offset=2)
    yaml.representer.add_representer(type(None), SafeRepresenter.represent_none)  # "null", not ""
    return yaml


def yaml_text(yaml: YAML, content: Any) -> str:
    """The text of what `yaml` has loaded."""
    text = io.StringIO()
    yaml.dump(content, text)
    return text.getvalue()


def with_sites(
    path: Path, sites: dict[str, dict], joins: dict[str, list[str]], group: Grouping | None = None
) -> str:
    """The file's text with `sites` set, each in its lists and slope, and no simulated site."""
    yaml = round_trip_yaml()
    params = yaml.load(path.read_bytes())
    first_own = all("simulate" in keys for keys in params["sites"].values())
    simulated = list(params["sites"]) if first_own else []
    bare = {*params.get("stations", ()), *(group.without_stages if group else ())}
    with closing_comment_kept(params, "sites"):
        for name in simulated:
            del params["sites"][name]
        _set_sites(params["sites"], {name: sites[name] for name in sites if name not in bare})
    if bare & sites.keys():
        with closing_comment_kept(params, _section(params, "stations")):
            _set_sites(params["stations"], {name: sites[name] for name in sites if name in bare})
    for name, slope in list(params.get("slopes", {}).items()):
        if set(slope["sites"]) <= set(simulated):
            del params["slopes"][name]
    if group:
        with closing_comment_kept(params, _section(params, "slopes")):
            slope = params["slopes"].get(group.slope) or {"label": group.label, "sites": []}
            members = [*slope["sites"], *group.joining]
            _set_sites(params["slopes"], {group.slope: dict(slope) | {"sites": members}})
    for listing in NEEDED_KEYS:
        listed = params.setdefault(listing, CommentedSeq())
        with closing_comment_kept(params, listing):
            for name in set(simulated) & set(listed):
                listed.remove(name)
            listed.extend(name for name in joins if listing in joins[name] and name not in listed)
            if not listed:
                listed.fa.set_flow_style()
    Settings.checked(params)
    return yaml_text(yaml, params)


def _section(params: CommentedMap, name: str) -> str:
    params.setdefault(name, CommentedMap())
    return name


def _set_sites(section: CommentedMap, sites: dict[str, dict]) -> None:
    for name, keys in sites.items():
        set_keys(section.setdefault(name, CommentedMap()), keys)
    if section:
        section.fa.set_block_style()
    else:
        section.fa.set_flow_style()


def set_keys(site: CommentedMap, keys: dict[str, Any]) -> None:
    """Make a site hold exactly `keys`. Those that are unchanged keep their form and comments."""
    with closing_comment_kept(site):
        for key in set(site) - set(keys):
            del site[key]
        for key, value in keys.items():
            if key not in site or site[key] != value:
                site[key] = _on_one_line(value)


def _on_one_line(value: Any) -> Any:
    if isinstance(value, dict):
        mapping = CommentedMap({key: _on_one_line(inner) for key, inner in value.items()})
        mapping.fa.set_flow_style()
        return mapping
    if not isinstance(value, list):
        return value
    if any(isinstance(item, dict) for item in value):  # a line for each file
        return CommentedSeq(map(_on_one_line, value))
    flow = CommentedSeq(map(_on_one_line, value))
    flow.fa.set_flow_style()
    return flow


@contextmanager
def closing_comment_kept(block: Any, key: str | None = None) -> Iterator[None]:
    """ruamel ties the comment lines after a block to its last value. Keep them after the block."""
    slots, place = _last_comment(block, key)
    lines = ""
    if token := slots[place]:
        beside, _, lines = token.value.partition("\n")
        token.value = beside + "\n"
    yield
    if lines:
        slots, place = _last_comment(block, key)
        slots[place] = slots[place] or CommentToken("\n", CommentMark(0))
        slots[place].value += lines


def _last_comment(block: Any, key: Any) -> tuple[list, int]:
    """Where ruamel keeps the comment that follows a block, or one of its keys."""
    if not block:
        return [None], 0
    mapping = isinstance(block, CommentedMap)
    if key is None:
        key = list(block)[-1] if mapping else len(block) - 1
    inner = block[key]
    if isinstance(inner, CommentedMap | CommentedSeq) and inner and not inner.fa.flow_style():
        return _last_comment(inner, None)
    return block.ca.items.setdefault(key, [None] * 4), 2 if mapping else 0
