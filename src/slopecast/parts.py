"""A part of a paper's method: a built-in name, a scikit-learn estimator, or the user's function."""

import re
from collections.abc import Callable
from functools import partial
from inspect import Parameter, isclass, signature
from pkgutil import resolve_name
from typing import Any

import numpy as np
from pydantic import AfterValidator

from slopecast.errors import SlopecastError

OWN_NAME = re.compile(r"models\.([A-Za-z_]\w*):([A-Za-z_]\w*)")
"""Something of a study's own: the file in its folder `models`, then the name in that file."""
SKLEARN_NAME = re.compile(r"sklearn(\.\w+)+[:.]\w+")
"""One of scikit-learn's classes, such as `sklearn.svm:SVR`."""


def one_of(*built_in: str, estimators: bool = False) -> AfterValidator:
    """The check on a setting that takes these names or a function; or, if asked, an estimator."""
    forms = [*built_in, *["sklearn.MODULE:CLASS"] * estimators]
    choices = f"choose from {', '.join(forms)}, or write models.FILE:NAME for your own"

    def check(part: Any) -> Any:
        if not isinstance(part, str):
            known = callable(part) or (estimators and hasattr(part, "fit"))
        else:
            from_sklearn = estimators and SKLEARN_NAME.fullmatch(part)
            known = bool(part in built_in or OWN_NAME.fullmatch(part) or from_sklearn)
        if not known:
            raise ValueError(choices)
        return part

    return AfterValidator(check)


def name_of(part: Any) -> str:
    """What tables and messages call a part."""
    if isinstance(part, str):
        return re.split("[:.]", part)[-1] if SKLEARN_NAME.fullmatch(part) else part
    if isinstance(part, partial) and not hasattr(part, "__name__"):
        return name_of(part.func)
    return getattr(part, "__name__", type(part).__name__)


def own_function(part: Any, seed: int | None = None) -> Callable[..., Any]:
    """A part that is no built-in name, with the seed filled in if it takes one."""
    if isinstance(part, str):
        raise SlopecastError(f"{part} names a study's file; in Python, pass the function itself")
    if seed is None or "seed" not in signature(part).parameters:
        return part
    return partial(part, seed=seed)


def checked_numbers(
    part: Any, answer: Any, *shapes: tuple[int, ...], may_be_missing: bool = False
) -> np.ndarray:
    """What a user's function returned, once it is known to be finite numbers of a right shape."""
    wanted = " or ".join(map(str, shapes))
    try:
        numbers = np.array(answer, dtype=float)
    except (TypeError, ValueError):
        raise SlopecastError(f"{name_of(part)} must return numbers of the shape {wanted}") from None
    if answer is None or numbers.shape not in shapes:
        found = "nothing" if answer is None else f"the shape {numbers.shape}"
        raise SlopecastError(f"{name_of(part)} returned {found}, not the shape {wanted}")
    if may_be_missing:
        return np.where(np.isfinite(numbers), numbers, np.nan)
    if not np.isfinite(numbers).all():
        raise SlopecastError(f"{name_of(part)} returned a value that is missing or infinite")
    return numbers


def learned(
    part: Any, kind: str, inputs: np.ndarray, targets: np.ndarray, seed: int
) -> Callable[[np.ndarray], np.ndarray]:
    """Fit a "regressor" or "classifier", and return what predicts from new rows of inputs.

    The part is an estimator, its class, that class's name, or a function that makes one. Or it
    is a function of the inputs and targets that returns a fitted estimator, or its `predict`.
    """
    inputs, targets = inputs.copy(), targets.copy()  # it may write into them
    if callable(part) and not isclass(part) and _needs_arguments(part):
        fitted = own_function(part, seed)(inputs, targets)
    else:
        fitted = _estimator(part, kind, seed)
        fitted.fit(inputs, targets)
    predict = getattr(fitted, "predict", fitted)
    if not callable(predict):
        raise SlopecastError(f"{name_of(part)} must return a fitted {kind}, or a function")

    def checked(rows: np.ndarray) -> np.ndarray:
        count = len(rows)
        return checked_numbers(part, predict(rows.copy()), (count,), (count, 1)).ravel()

    return checked


def _needs_arguments(function: Callable[..., Any]) -> bool:
    parameters = signature(function).parameters.values()
    return any(each.default is Parameter.empty and each.name != "seed" for each in parameters)


def _estimator(part: Any, kind: str, seed: int) -> Any:
    """A fresh estimator. Each `random_state` in it that was left open gets the seed."""
    from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor

    found = part
    if isinstance(part, str) and SKLEARN_NAME.fullmatch(part):
        try:
            found = resolve_name(part)
        except (ImportError, AttributeError):
            raise SlopecastError(f"scikit-learn has no {part}") from None
    if isclass(found) or not hasattr(found, "fit"):
        if _needs_arguments(own_function(found)):
            raise SlopecastError(f"{name_of(part)} needs arguments; build it in a file of models/")
        found = own_function(found, seed)()
    other_kind = is_classifier if kind == "regressor" else is_regressor
    if not hasattr(found, "predict") or (isinstance(found, BaseEstimator) and other_kind(found)):
        raise SlopecastError(f"{name_of(part)} is no {kind}")
    estimator = clone(found, safe=False)
    if isinstance(estimator, BaseEstimator):
        unset = [name for name, value in estimator.get_params().items() if value is None]
        estimator.set_params(**{name: seed for name in unset if name.endswith("random_state")})
    return estimator
