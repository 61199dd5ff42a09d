"""An entry in the registry of forecasting models or of warning methods."""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Entry:
    """Where a model or method lives, as `module:name`, and what kind it is."""

    home: str
    kind: str

    def load(self) -> Any:
        """Import it. This waits until it is asked for, since some need TensorFlow."""
        return resolve_name(self.home)


def of_kind(registry: Mapping[str, Entry], *kinds: str) -> tuple[str, ...]:
    """The names of the entries of these kinds, in the registry's order."""
    return tuple(name for name, entry in registry.items() if entry.kind in kinds)
