"""`dtengine check` on whole models, as a whole process: python -m tests.benchmarks.models"""

import compileall
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

import dtengine
from tests.benchmarks.large_models import as_dmn, as_yaml, layers
from tests.benchmarks.process import cost_of

MODELS = {
    "unique.yaml": lambda: as_yaml(*layers()),
    "unique.dmn": lambda: as_dmn(*layers()),
    "first.dmn": lambda: as_dmn(*layers(hit="first")),
    "computed.dmn": lambda: as_dmn(*layers(computed=True)),
    "sparse.dmn": lambda: as_dmn(*layers(sparse=True)),
}


def measure(path, *flags):
    cost = min(cost_of("check", str(path), "--format", "json", *flags) for _run in range(3))
    reports = json.loads(cost.output)["tables"]
    found = Counter(finding["code"] for report in reports for finding in report["findings"])
    complete = sum(report["complete"] is True for report in reports)
    too_hard = sum(any("too hard" in text for text in report["assumptions"]) for report in reports)
    label = " ".join([path.name, *flags])
    print(f"{label:26}{cost}  {complete} complete, {too_hard} too hard, {dict(found)}")


def main(words):
    compileall.compile_dir(Path(dtengine.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        for name, make in MODELS.items():
            if all(word in name for word in words):
                (path := Path(folder, name)).write_text(make())
                measure(path)
                measure(path, "--isolated")


if __name__ == "__main__":
    main(sys.argv[1:])
