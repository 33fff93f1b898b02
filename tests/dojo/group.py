"""A group that edits the files of a dojo folder."""

import re
from itertools import product
from pathlib import Path
from threading import Event

from dtengine.dojo import load_pack
from dtengine.dojo.code import commands
from dtengine.dojo.code_goal import judge_code
from dtengine.dojo.folder import open_folder
from dtengine.dojo.grading import Grader, grade_folder
from dtengine.dojo.starter import create, starter_files

SOLUTIONS = Path(__file__).with_name("solutions")
# Where each stage's rows go, among a table's sections.
SECTIONS = {"whiteboard": 1, "impossible": 1, "missing": 2}


class Group:
    def __init__(self, path: Path, kata: str, code: str = "python", start: str = ""):
        self.path, self.pack = path, load_pack(kata)
        create(path, starter_files(self.pack, code, start))
        self.edit("dojo.yaml", r"\Z", "timeout: 60\n")  # for a busy machine

    def edit(self, name, pattern, new):
        file = self.path / name
        text, count = re.subn(pattern, new, file.read_text(), count=1, flags=re.M)
        assert count, pattern
        file.write_text(text)

    def grade(self):
        return grade_folder(open_folder(self.path))

    def own_tests(self):
        """The problem with the build or with the room's tests, with no judge and no scenarios."""
        folder = open_folder(self.path)
        built = folder.build and commands.run(folder.build, self.path, 600, Event(), True)
        return built or commands.run(folder.tests, self.path, 600, Event(), False)

    def quick_grade(self, code=False):
        """Assumes that the scenarios pass, and that the code does unless `code` is true."""
        folder = open_folder(self.path)
        grader, slow_results, stages = Grader(folder), all_passed(folder), self.pack.stages
        for stage in (stage for stage in stages if code and "code" in stage.until):
            grade = grader.grade(slow_results, is_final=True)
            if grade.is_green or grade.number > stages.index(stage):
                slow_results[stage.name, "code"] = judge_code(
                    folder, stage, grader.tables[stage.table]
                )
        return grader.grade(slow_results, is_final=True)

    def write_code(self):
        (self.path / open_folder(self.path).solution.file).write_text(self.solution())

    def solution(self):
        """Right code. A reference with its own names in this language has its own solution."""
        stem = self.pack.name.replace("-", "_")
        names = (f"{stem}_{self.pack.language}.py", f"{stem}.py")
        return next(path for name in names if (path := SOLUTIONS / name).exists()).read_text()

    def copy_references(self):
        for stage in self.pack.stages:
            (self.path / stage.table).write_text(self.pack.reference(stage.table).read_text())

    def type_the_answer(self, grade):
        """Does what a group would do that asked for the answer to every problem."""
        stage, answer = grade.stage, grade.problem.answer or grade.stage.text("answer").split("\n")
        if stage.name == "code":
            self.write_code()
        elif stage.name == "simplify":
            (self.path / stage.table).write_text(stage.text("answer"))
        elif "?" in answer[-1]:
            type_questions(self.path / stage.table, answer)
        else:
            type_row(self.path / stage.table, answer[-1], SECTIONS.get(stage.name, 0))


def all_passed(folder):
    return dict.fromkeys(
        product((s.name for s in folder.pack.stages), ("scenarios", "tests", "code"))
    )


def grade_tables(path):
    folder = open_folder(path)
    return Grader(folder).grade(all_passed(folder), is_final=True)


def type_questions(file, steps):
    """They replace the staircase, unless they go on with it."""
    text = file.read_text()
    old = re.search(r"^[^|\n].*\n(?:\|.*\n)*(?=----)", text, re.M)
    kept = old[0] if steps[0].startswith("|") else ""
    file.write_text(text.replace(old[0], kept + "".join(f"{step}\n" for step in steps)))


def type_row(file, row, section):
    top, *sections = re.split(r"(?m)^(?=----)", file.read_text())
    sections[section] = f"{sections[section].rstrip()}\n{row.strip()}\n"
    file.write_text("".join([top, *sections]))
