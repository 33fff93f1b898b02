"""The time that one request may take."""

import time

from dtengine import limits
from dtengine.analysis import Progress


def deadline() -> Progress:
    """A progress callback that stops the analysis when it has taken too long."""
    start = time.monotonic()
    return lambda _done, _total: limits.WORKBENCH_SECONDS.enforce(int(time.monotonic() - start))
