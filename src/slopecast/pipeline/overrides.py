"""The `params` of a notebook that is run by hand."""

from collections.abc import Iterator, Mapping
from typing import Any

from slopecast.schema import merged


def nested(params: Mapping[str, Any]) -> dict[str, Any]:
    """The settings by section, whether or not their names are dotted as `dvc exp run -S` has them.

    >>> nested({"periodic.neurons": 30, "periodic": {"ridge": 1}})
    {'periodic': {'neurons': 30, 'ridge': 1}}
    """
    found: dict[str, Any] = {}
    for name, value in params.items():
        for key in reversed(str(name).split(".")):
            value = {key: value}
        found = merged(found, value)
    return found


def differences(written: Any, used: Any, name: str = "") -> Iterator[str]:
    """Each setting in use that is not as `params.yaml` has it, in words.

    >>> list(differences({"trend": {"alpha": None, "gamma": 1}}, {"trend": {"alpha": 0.5}}))
    ['trend.alpha to 0.5 where params.yaml has None']
    """
    if isinstance(written, Mapping) and isinstance(used, Mapping):
        for key, value in used.items():
            yield from differences(written.get(key), value, f"{name}.{key}".lstrip("."))
    elif written != used:
        yield f"{name} to {used!r} where params.yaml has {written!r}"
