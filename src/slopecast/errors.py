"""The errors a user can cause and mend. Commands print them as one line."""

from collections.abc import Iterator
from contextlib import contextmanager


class SlopecastError(ValueError):
    """A file, setting or argument that cannot be used; the message names it and the cause."""


class TooShort(SlopecastError):
    """The record cannot support this work. A stage reports it as a stated gap and carries on."""


def cause_of(error: Exception) -> str:
    """An error in one line, marked as unexpected where it is none that a user can mend."""
    return str(error) if isinstance(error, SlopecastError) else f"unexpected error: {error!r}"


@contextmanager
def naming(file: str) -> Iterator[None]:
    """Put the file's name before any fault found in it."""
    try:
        yield
    except SlopecastError as error:
        raise type(error)(" ".join(f"{file}: {error}".splitlines())) from None
