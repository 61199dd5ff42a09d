"""A command-line flag for each site key."""

import argparse
from typing import Any

from slopecast.records.site import Site, flag


def _column(text: str) -> str | bool:
    return False if text.lower() in ("false", "none") else text


_FLAG_FORMS: dict[str, dict[str, Any]] = {
    "time_column": {"action": "append"},
    "rain_time_column": {"action": "append", "metavar": "COLUMN"},
    "level_time_column": {"action": "append", "metavar": "COLUMN"},
    "station": {"action": "append"},
    "displacement_column": {"action": "append", "metavar": "COLUMN"},
    "same_zero": {"action": argparse.BooleanOptionalAction},
    "missing": {"action": "append", "metavar": "NUMBER"},
    "increments": {"action": argparse.BooleanOptionalAction},
    "sign": {"type": int},
    "rain_column": {"type": _column},
    "level_column": {"type": _column},
    "exclude": {"action": "append", "nargs": 2, "metavar": ("FIRST", "LAST")},
    "offsets": {"action": "append", "nargs": "+", "metavar": ("TIME", "MM")},
    "thresholds_mm_per_day": {"nargs": 3, "metavar": "SPEED"},
}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declare the keys that `Site` describes. `--rain` and `--level` are short for their files."""
    group = parser.add_argument_group("site keys", "Each is worked out from the file if possible.")
    for key, field in Site.model_fields.items():
        if field.description:
            names = dict.fromkeys([flag(key.removesuffix("_file")), flag(key)])
            form = _FLAG_FORMS.get(key) or {"metavar": key.split("_")[-1].upper()}
            group.add_argument(*names, dest=key, help=field.description, **form)


def given_keys(namespace: argparse.Namespace) -> dict[str, Any]:
    """The site keys that the command line sets."""
    values = vars(namespace).items()
    return {key: value for key, value in values if key in Site.model_fields and value is not None}
