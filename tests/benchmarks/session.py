"""From a save to the verdict in a running session: python -m tests.benchmarks.session

Also the judge as a whole process, on right solutions and on each kind of wrong one.
"""

import compileall
import re
import statistics
import tempfile
import time
from pathlib import Path

import dtengine
from dtengine.dojo import Turns, katas
from dtengine.dojo.folder import open_folder
from dtengine.dojo.session import Session
from tests.benchmarks.process import cost_of
from tests.dojo.group import Group

SAVES = 7
SOLUTIONS = Path(__file__).parent.parent / "judge/solutions"
LIFE_JS = """
const sum = (list, at, value) => [-1, 0, 1].reduce((n, i) => n + value(list[at + i]), 0);
exports.next_generation = (grid) => grid.map((row, r) => row.map((cell, c) => {
  const block = sum(grid, r, (near = []) => sum(near, c, (each = 0) => each));
  return block === 3 || (block === 4 && cell) ? 1 : 0;
}));
"""


def saves(group):
    """For each save of the first table, the seconds to its verdict, and to the whole one."""
    session = Session(open_folder(group.path), Turns([], 0))

    def next_grade(is_final):
        last = session.grade
        while session.grade is last or session.grade.is_final != is_final:
            session.wait(lambda: None)
        return time.perf_counter()

    with session:
        next_grade(is_final=True)
        for save in range(SAVES):
            start = time.perf_counter()
            group.edit(group.pack.stages[0].table, r"\A", f"# save {save}\n")
            first, second = next_grade(is_final=False), next_grade(is_final=True)
            assert session.grade.is_green, session.grade.problem
            yield first - start, second - start


def measure_session(kata, code):
    with tempfile.TemporaryDirectory() as folder:
        group = Group(Path(folder), kata, code)
        group.copy_references()
        group.write_code() if code == "python" else Path(folder, "life.js").write_text(LIFE_JS)
        table, whole = (
            f"{min(each):.2f} s (median {statistics.median(each):.2f})"
            for each in zip(*saves(group), strict=True)
        )
    print(f"{kata + ', ' + code:22} table {table}   whole {whole}")


def measure_judge():
    right = {"Python": [f"{SOLUTIONS}/right.py:numbers"], "node": ["node", SOLUTIONS / "life.js"]}
    for label, words in right.items():
        cost = min(cost_of("judge", "life", "--", *words) for _run in range(3))
        assert cost.status == 0
        print(f"judge, right, {label:8}{cost}")
    names = re.findall(r"^def ([a-z]\w+)", (SOLUTIONS / "wrong.py").read_text(), re.M)
    costs = [cost_of("judge", "life", f"{SOLUTIONS}/wrong.py:{name}") for name in names]
    assert all(cost.status == 1 for cost in costs)
    print(f"judge, slowest of {len(names)} wrong in Python {max(costs)}")
    for mistake in ("wraps", "throws"):
        cost = cost_of("judge", "life", "--", *right["node"], mistake)
        print(f"judge, wrong, node {mistake:7}{cost}")


if __name__ == "__main__":
    compileall.compile_dir(Path(dtengine.__file__).parent, quiet=1)
    for kata, code in [*((kata, "python") for kata in katas()), ("life", "javascript")]:
        measure_session(kata, code)
    measure_judge()
