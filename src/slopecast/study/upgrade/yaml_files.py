"""`dvc.yaml` and `params.yaml` across an upgrade."""

from typing import Any

from ruamel.yaml import YAML, CommentedMap, YAMLError

from slopecast.errors import SlopecastError
from slopecast.study.params_file import closing_comment_kept, round_trip_yaml, yaml_text

SITE_SECTIONS = ("sites", "forecasting_sites", "warning_sites")
"""Their stock entries are the simulated sites, which are not for a user's study."""


def merge_stages(base: bytes, own: bytes, new: bytes) -> tuple[bytes, str]:
    """The new stages and those the user added; and what became of the user's changes, if any."""
    if own.splitlines() == base.splitlines():
        return new, ""
    yaml = round_trip_yaml()
    stock, users, merged = (_load(yaml, text, "dvc.yaml") for text in (base, own, new))
    stages = users.pop("stages", None) or {}
    added = [name for name in stages if name not in {*stock["stages"], *merged["stages"]}]
    changed = [x for x in stock["stages"] if stages.get(x) != stock["stages"][x]]
    merged["stages"].update({name: stages[name] for name in added})
    merged.update(users)
    outcome = "updated"
    if added:
        outcome += f", with your stages {', '.join(added)} carried over"
    if changed:
        outcome += f", WITHOUT your changes to the stages {', '.join(changed)}"
    return (yaml_text(yaml, merged).encode() if added or users else new), outcome


def with_new_settings(own: bytes, stock: bytes) -> tuple[bytes, list[str]]:
    """The user's `params.yaml` with each setting that it lacks, and the names of those."""
    yaml = round_trip_yaml()
    params, defaults = _load(yaml, own, "params.yaml"), YAML(typ="safe").load(stock)
    defaults |= {name: [] for name in SITE_SECTIONS}
    added = _add_missing(params, defaults, "")
    return (yaml_text(yaml, params).encode() if added else own), added


def _add_missing(section: CommentedMap, defaults: dict[str, Any], prefix: str) -> list[str]:
    added = []
    for key, default in defaults.items():
        if key not in section:
            with closing_comment_kept(section):
                section[key] = _commentable(default)
            added.append(prefix + key)
        elif isinstance(default, dict) and isinstance(section[key], CommentedMap):
            added += _add_missing(section[key], default, f"{prefix}{key}.")
    return added


def _commentable(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return CommentedMap({key: _commentable(inner) for key, inner in value.items()})


def _load(yaml: YAML, text: bytes, name: str) -> CommentedMap:
    try:
        content = yaml.load(text)
    except YAMLError as error:
        raise SlopecastError(f"{name}: {' '.join(str(error).split())}") from None
    if not isinstance(content, CommentedMap):
        raise SlopecastError(f"{name} is empty or damaged; restore it with git")
    return content
