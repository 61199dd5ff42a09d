"""Printing that neither a narrow encoding nor a closed pipe can stop a command with."""

import os
import sys


def say(text: str) -> None:
    """Print it all, or as much as the reader takes."""
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:  # keep Python from flushing again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
