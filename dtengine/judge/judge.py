"""The verdict on a solution."""

from dtengine.analysis.checks import require_sound
from dtengine.judge.adapters import open_adapter
from dtengine.judge.solution import Solution, SolutionError
from dtengine.judge.trials import GridTrial, InputTrial
from dtengine.judge.verdict import NoAnswer, NoToss, Verdict, WrongGrid
from dtengine.model import Table


class Judge:
    """Works out the questions once, for any number of solutions. The table must be sound."""

    def __init__(self, table: Table, edges: str = "dead") -> None:
        require_sound(table)
        self.table, self.edges = table, edges
        self.trial = GridTrial(table, edges) if table.grid else InputTrial(table)

    def verdict(self, solution: Solution, thorough: bool = False) -> Verdict:
        """`thorough` goes on past a wrong answer, to observe all that the solution does."""
        try:
            with open_adapter(solution, self.table, self.edges) as program:
                verdict = self.trial.hold(program, thorough)
                failure = verdict.failure
                if failure and not isinstance(failure, NoToss) and failure.asked is not None:
                    place = failure.places[0] if isinstance(failure, WrongGrid) else None
                    verdict.call = program.call_text(failure.asked, place)
                program.stop()  # only then has all that it printed arrived
                verdict.notes += program.notes()
        except SolutionError as error:
            return Verdict(NoAnswer(None, error))
        return verdict
