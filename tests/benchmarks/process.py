"""What a dtengine command costs as a whole process."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    processor: float
    megabytes: float
    status: int
    output: bytes

    def __str__(self):
        return f"{self.seconds:6.2f} s ({self.processor:5.2f} s of CPU){self.megabytes:5.0f} MB"


def cost_of(*arguments, cwd=None):
    """With `cwd`, it is the dtengine in that folder."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "dtengine", *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd=cwd
    ) as process:
        output = process.stdout.read()
        _pid, status, usage = os.wait4(process.pid, 0)
    seconds, processor = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return Cost(
        seconds, processor, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status), output
    )
