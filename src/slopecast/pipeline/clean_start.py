"""What the kernel does between two notebooks, so that neither sees what the other changed."""

import os
import sys
from contextlib import suppress

from IPython import get_ipython

FRESH_PACKAGES = ("slopecast", "models")
"""Each notebook imports these afresh. The libraries stay loaded."""


def start_clean(folder: str) -> None:
    """Forget the last notebook's names, modules and style, and import what every one needs."""
    get_ipython().reset(new_session=True)
    os.chdir(folder)
    for name in [name for name in sys.modules if name.partition(".")[0] in FRESH_PACKAGES]:
        del sys.modules[name]
    if matplotlib := sys.modules.get("matplotlib"):
        matplotlib.rc_file_defaults()
    with suppress(Exception):  # the notebook meets the same error, and reports it
        from slopecast.pipeline.stage import Stage

        Stage("summary")  # which reads the study's files while DVC is busy
