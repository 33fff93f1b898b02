"""A group that edits the files of a dojo folder."""

import re
from pathlib import Path

from dtengine.dojo import load_pack
from dtengine.dojo.folder import open_folder
from dtengine.dojo.grading import Grader, grade_folder
from dtengine.dojo.slow_goals import judge_code
from dtengine.dojo.starter import CODE_LANGUAGES, create, starter_files

LIFE = """\
def next_generation(grid: list[list[int]]) -> list[list[int]]:
    def lives(r, c):
        block = sum(sum(row[max(c - 1, 0) : c + 2]) for row in grid[max(r - 1, 0) : r + 2])
        return block == 3 or (block == 4 and grid[r][c] == 1)

    return [[int(lives(r, c)) for c in range(len(row))] for r, row in enumerate(grid)]
"""
PYTHON = {
    "life": LIFE,
    "leap": "from calendar import isleap as is_leap",
    "raindrops": """\
def raindrops(n):
    sounds = {3: "Pling", 5: "Plang", 7: "Plong"}
    return "".join(sound for k, sound in sounds.items() if n % k == 0) or str(n)
""",
    "triangle": """\
def triangle(a, b, c):
    if min(a, b, c) == 0 or a + b + c < 2 * max(a, b, c):
        return "invalid"
    return ["equilateral", "isosceles", "scalene"][len({a, b, c}) - 1]
""",
    "tennis": """\
def umpire(server, receiver):
    if server == receiver:
        return "all" if server < 3 else "deuce"
    if server < 4 and receiver < 4:
        return "score"
    return "advantage" if server - receiver in (1, -1) else "game"
""",
    "gilded-rose": """\
def quality_tomorrow(item, sell_in, quality):
    change = {"normal": -1, "brie": 1, "sulfuras": 0, "conjured": -2}.get(item)
    if change is None:
        return min(50, quality + 1 + (sell_in < 11) + (sell_in < 6)) if sell_in > 0 else 0
    return max(0, min(50, quality + change * (1 if sell_in > 0 else 2)))
""",
}
# Where each stage's rows go, among a table's sections.
SECTIONS = {"whiteboard": 1, "impossible": 1, "missing": 2}


class Group:
    def __init__(self, path: Path, kata: str, code: str = "python"):
        self.path, self.pack = path, load_pack(kata)
        create(path, starter_files(self.pack, CODE_LANGUAGES[code]))
        self.edit("dojo.yaml", r"\Z", "timeout: 60\n")  # for a busy machine

    def edit(self, name, pattern, new):
        file = self.path / name
        text, count = re.subn(pattern, new, file.read_text(), count=1, flags=re.M)
        assert count, pattern
        file.write_text(text)

    def grade(self):
        return grade_folder(open_folder(self.path))

    def quick_grade(self, code=False):
        """Assumes that the scenarios pass, and that the code does unless `code` is true."""
        folder, stages = open_folder(self.path), self.pack.stages
        grader = Grader(folder)
        slow_results = {
            (stage.name, goal): None for stage in stages for goal in ("scenarios", "code")
        }
        for stage in (stage for stage in stages if code and "code" in stage.until):
            grade = grader.grade(slow_results, is_final=True)
            if grade.is_green or grade.number > stages.index(stage):
                slow_results[stage.name, "code"] = judge_code(
                    folder, stage, grader.tables[stage.table]
                )
        return grader.grade(slow_results, is_final=True)

    def write_code(self):
        (file,) = self.path.glob("*.py")
        file.write_text(PYTHON[self.pack.name])

    def copy_references(self):
        for stage in self.pack.stages:
            (self.path / stage.table).write_text(self.pack.reference(stage.table).read_text())

    def type_the_answer(self, grade):
        """Does what a group would do that asked for the answer to every problem."""
        stage, answer = grade.stage, grade.stage.text("answer")
        if stage.name == "code":
            self.write_code()
        elif stage.name == "simplify":
            (self.path / stage.table).write_text(answer)
        elif grade.problem.answer:
            before = r"(?:^----.*\n(?:(?!----).*\n)*?)" + f"{{{SECTIONS.get(stage.name, 0)}}}"
            row = grade.problem.answer[-1].strip()
            self.edit(stage.table, rf"{before}^----.*\n(?:[^-\n].*\n|-[^-].*\n)*", rf"\g<0>{row}\n")
        elif answer.startswith("|"):
            self.edit(stage.table, r"^(?=----)", answer + "\n")
        else:
            self.edit(stage.table, r"^[^#\n]*\?.*\n(?=----)", answer + "\n")
