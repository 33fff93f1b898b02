"""The judge: runs a trial on a solution, and returns the verdict."""

from dtengine.analysis.checks import require_sound
from dtengine.i18n import _
from dtengine.judge.adapters import open_adapter
from dtengine.judge.solution import DEFAULT_BUDGET, Solution, SolutionError
from dtengine.judge.trials import GridTrial, InputTrial
from dtengine.judge.verdict import NoAnswer, Verdict
from dtengine.model import Table
from dtengine.text import excerpt


class Judge:
    """Chooses the samples once, for any number of solutions. The table must have no errors."""

    def __init__(self, table: Table, edges: str = "dead", budget: float = DEFAULT_BUDGET) -> None:
        require_sound(table)
        self.table, self.edges = table, edges
        self.trial = GridTrial(table, edges) if table.grid else InputTrial(table, budget)

    def verdict(self, solution: Solution, keep_going: bool = False) -> Verdict:
        """With `keep_going`, a wrong answer does not end the trial. `--as-table` needs that."""
        try:
            with open_adapter(solution, self.table, self.edges) as adapter:
                verdict = self.trial.run(adapter, keep_going)
                printed = adapter.stop()
        except SolutionError as error:
            return Verdict(NoAnswer(None, error))
        verdict.notes += dict.fromkeys(adapter.notes)
        if printed:
            text = excerpt(printed.partition("\n")[0], 30)
            note = _("the solution prints (`{text}`); only what it returns is judged", text=text)
            verdict.notes.append(note)
        return verdict
