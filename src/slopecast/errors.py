"""The errors a user can cause and mend. Commands print them as one line."""


class SlopecastError(ValueError):
    """A file, setting or argument that cannot be used; the message names it and the cause."""


class TooShort(SlopecastError):
    """The record cannot support this work. A stage reports it as a stated gap and carries on."""
