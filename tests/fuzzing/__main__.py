"""A long run of the fuzzer: python -m tests.fuzzing MINUTES [TARGET...]

Each kind of failure is printed once, and its file is kept. With DTENGINE_SHARED set, other
people's files are damaged too. This does not run on Windows.
"""

import os
import random
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from tests.fuzzing.mutations import mutated
from tests.fuzzing.targets import TARGETS, copy_samples, samples

HANG_SECONDS = 20  # of processor time
LARGEST_SAMPLE = 30_000  # bytes
CORPUS = {
    "dmn": "**/*.dmn",
    "jdm": "jdm/**/*.json",
    "xlsx": "sheets/**/*.xlsx",
    "xls": "sheets/**/*.xls",
    "drools": "sheets/**/*.csv",
}


class Hang(BaseException):
    pass


def hang(*_arguments):
    raise Hang


def corpus_samples(name):
    shared = os.environ.get("DTENGINE_SHARED")
    found = sorted(Path(shared, "corpus").glob(CORPUS[name])) if shared and name in CORPUS else []
    small = (file for file in found if file.stat().st_size < LARGEST_SAMPLE)
    return [Path(shutil.copy(file, f"{name}{n}{file.suffix}")) for n, file in enumerate(small)]


def fuzz(name, seconds, pick):
    own, others, outcomes, seen = samples(name), corpus_samples(name), Counter(), set()
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        file = pick.choice(pick.choice([own, others or own]))
        sound = file.read_bytes()
        file.write_bytes(mutated(sound, file.suffix, pick))
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            outcomes["accepted" if TARGETS[name].function(file) else "refused"] += 1
        except (Exception, Hang) as error:
            outcomes["failed"] += 1
            frames = traceback.extract_tb(error.__traceback__)
            frames = [frame for frame in frames if frame.name != "hang"]
            ours = [frame for frame in frames if "site-packages" not in frame.filename][-1]
            if (kind := (type(error).__name__, ours.filename, ours.lineno)) not in seen:
                seen.add(kind)
                kept = shutil.copy(file, f"failed-{name}-{len(seen)}{file.suffix}")
                print(Path(kept).resolve(), *kind, repr(str(error))[:300], flush=True)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            file.write_bytes(sound)
    print(name, dict(outcomes), flush=True)
    return outcomes["failed"]


def main(minutes, *names):
    names = names or [*TARGETS]
    os.chdir(folder := Path(tempfile.mkdtemp(prefix="fuzzing-")))
    copy_samples(folder)
    signal.signal(signal.SIGPROF, hang)
    failures = sum(fuzz(name, float(minutes) * 60 / len(names), random.Random()) for name in names)
    if not failures:
        shutil.rmtree(folder)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
