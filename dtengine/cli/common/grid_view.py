"""What `run` shows: the last grid as text, JSON or a picture, or the whole run as an animation."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import PurePath

from dtengine import limits
from dtengine.cli.common.animation import animate
from dtengine.cli.common.grid_start import rule_name
from dtengine.cli.common.output import echo, echo_err, progress, styled, write_output
from dtengine.errors import GridError
from dtengine.files import STDIN
from dtengine.grid.automaton import Automaton
from dtengine.grid.explanation import CellExplanation, explain_cell
from dtengine.grid.frame import Frame
from dtengine.grid.patterns import PATTERN_FORMS, Pattern, write_pattern
from dtengine.grid.render import cell_pixels, gif, png
from dtengine.i18n import _
from dtengine.position import Position
from dtengine.report.grids import frame_data, marks_data, marks_text, why_data, why_text

SUFFIXES = (".txt", ".cells", ".rle", ".json", ".png", ".gif")


@dataclass(frozen=True)
class View:
    marks: bool
    why: tuple[int, int] | None
    animate: bool
    fps: int
    output: str | None
    format: str

    @property
    def suffix(self) -> str:
        given = PurePath(self.output or STDIN).suffix.lower()
        return given or (".json" if self.format == "json" else "")

    @property
    def explains(self) -> bool:
        return self.marks or bool(self.why)

    def keeps_form(self, pattern: Pattern) -> bool:
        """Whether the output is a pattern file of the form that this pattern came in."""
        form = PATTERN_FORMS.get(self.suffix) if self.suffix else pattern.form
        return form == pattern.form and not self.marks

    def validate(self, generations: int) -> None:
        """Refuses bad options before the run, which may be long."""
        where = Position(self.output or "")
        if self.suffix and self.suffix not in SUFFIXES:
            message = _("the suffix must be one of {suffixes}", suffixes=", ".join(SUFFIXES))
            raise GridError(message, where)
        if self.format == "json" and self.suffix != ".json":
            raise GridError(_("--format json does not go with this suffix"), where)
        if self.marks and self.suffix in (".cells", ".rle", ".gif"):
            raise GridError(_("this format cannot hold --marks"), where)
        if self.animate and self.suffix == ".json" and not self._to_file:
            raise GridError(_("--animate does not go with JSON on stdout"))
        if self.explains and not generations:
            raise GridError(_("--marks and --why explain the last step, and -n 0 takes none"))
        if self.suffix == ".gif":
            limits.FRAMES.enforce(generations + 1, where, GridError)

    def show(self, automaton: Automaton, pattern: Pattern, generations: int) -> None:
        first = automaton.frame(pattern.cells, pattern.generation)
        if self.suffix in (".png", ".gif"):
            cell_pixels(first.cells.shape, generations + 1 if self.suffix == ".gif" else 1)
        if self.why:
            self._explain(automaton, first)  # a cell outside the grid is refused at once
        if self.animate:
            frames = islice(automaton.frames(first.cells, first.generation), generations + 1)
            animate(frames, automaton.spec, self.fps, self.marks)
        before, last = _last_step(automaton, first, generations, self.explains)
        if self.suffix == ".json":
            data = frame_data(last, automaton.spec, pattern.symbols)
            data |= marks_data(before, last) if self.marks else {}
            data |= {"why": why_data(self._explain(automaton, before))} if self.why else {}
            write_output(json.dumps(data, ensure_ascii=False) + "\n", self.output)
            return
        if self.suffix == ".gif":
            write_output(_gif(automaton, first, generations, self.fps), self.output)
        elif self.suffix == ".png":
            shown, after = (before, last.cells) if self.marks else (last, None)
            write_output(png(shown.cells, automaton.spec, after), self.output)
        elif self.marks and self._to_file:
            write_output(marks_text(before, last, automaton.spec, False) + "\n", self.output)
        elif self.marks:
            echo(marks_text(before, last, automaton.spec, styled(sys.stdout)), styled=True)
        elif self._to_file or not self.animate or sys.stdout.isatty():
            write_output(self._text(automaton, pattern, last), self.output)
        if self.why:
            reason = self._explain(automaton, before)
            echo(("" if self._to_file else "\n") + why_text(automaton.table, reason, *self.why))

    @property
    def _to_file(self) -> bool:
        return self.output not in (None, STDIN)

    def _explain(self, automaton: Automaton, before: Frame) -> CellExplanation:
        assert self.why
        return explain_cell(automaton, before, self.why[0] - 1, self.why[1] - 1)

    def _text(self, automaton: Automaton, given: Pattern, last: Frame) -> str:
        # An RLE file stays unbounded unless it came with bounds, or wraps.
        bounded = automaton.edges == "wrap" or given.edges == automaton.edges
        edges, rule = automaton.edges if bounded else "", rule_name(automaton)
        form = PATTERN_FORMS.get(self.suffix, given.form)
        symbols = "" if self.suffix == ".cells" else given.symbols
        pattern = replace(given, cells=last.cells, generation=last.generation)
        pattern = replace(pattern, form=form, symbols=symbols, rule=rule, edges=edges)
        return write_pattern(pattern, automaton.spec)


@contextmanager
def run_progress(automaton: Automaton) -> Iterator[Callable[[int, int], None]]:
    """A progress bar, and one note if the `fast` extra would have helped."""
    hinted = False
    with progress(_("Running")) as advance:

        def report(done: int, total: int) -> None:
            nonlocal hinted
            if automaton.engine.numba_missing and not hinted:
                echo_err(_("note: long runs are far quicker with the extra `dtengine[fast]`"))
                hinted = True
            advance(done, total)

        yield report


def _last_step(
    automaton: Automaton, first: Frame, generations: int, both: bool
) -> tuple[Frame, Frame]:
    """The last two generations, with equal bounds. Unless `both`, the last one twice."""
    with run_progress(automaton) as report:
        before = automaton.advance(first, generations - both, report)
    if not both:
        return before, before
    last = automaton.advance(before)
    return before.within(last.bounds), last


def _gif(automaton: Automaton, first: Frame, generations: int, fps: int) -> bytes:
    frames, bounds = [], first.bounds
    with progress(_("Filming")) as advance:
        for frame in islice(automaton.cropped_frames(first), generations + 1):
            bounds = bounds.union(frame.bounds)
            cell_pixels(bounds.shape, generations + 1)  # refuses a GIF that will be too large
            frames.append(frame)
            advance(len(frames), generations + 1)
        return gif([frame.within(bounds).cells for frame in frames], automaton.spec, 1000 // fps)
