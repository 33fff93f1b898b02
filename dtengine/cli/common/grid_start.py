"""The grid that `run` starts from."""

import sys
from dataclasses import replace

from dtengine.cli.common.output import echo_err
from dtengine.errors import GridError, TableError, located
from dtengine.export.golly import file_name, rule_string
from dtengine.files import STDIN, display_name
from dtengine.formats import rulestring
from dtengine.formats.common import bind_table
from dtengine.grid.automaton import Automaton
from dtengine.grid.patterns import Pattern, centred, load_pattern
from dtengine.grid.randomness import random_grid
from dtengine.i18n import _
from dtengine.model import GridSpec
from dtengine.position import Position
from dtengine.runtime.transitions import transitions
from dtengine.text import excerpt

RANDOM_SIZE = (20, 40)


def starting_pattern(
    spec: GridSpec, grid: str | None, size: tuple[int, int] | None, density: float | None, seed: int
) -> Pattern:
    if density is not None:
        if grid:
            raise GridError(_("give a grid or --random, but not both"))
        return Pattern(random_grid(*size or RANDOM_SIZE, density, len(spec.states), seed))
    if not grid and sys.stdin.isatty():
        raise GridError(_("name a grid file or a pattern such as `glider`, or give --random"))
    pattern = load_pattern(grid or STDIN, spec)
    if not grid and not pattern.cells.size and not (pattern.sized or pattern.form == "rle"):
        echo_err(_("warning: no grid was named, and stdin holds none"))
    if not size:
        return pattern
    with located(Position(display_name(grid or STDIN)), GridError):
        cells = centred(pattern.cells, *size)
    is_cut = any(new < old for new, old in zip(size, pattern.cells.shape, strict=True))
    return replace(pattern, cells=cells, is_partial=pattern.is_partial or is_cut)


def is_kept_whole(pattern: Pattern, automaton: Automaton) -> bool:
    """Whether the result keeps all that the pattern's file says, including its rule and edges."""
    keeps_rule = not pattern.rule or _is_same_rule(pattern.rule, automaton)
    return keeps_rule and pattern.edges in ("", automaton.edges) and not pattern.is_partial


def rule_name(automaton: Automaton) -> str:
    """What an RLE file calls this table."""
    return rule_string(automaton.transitions) or file_name(automaton.table)


def warn_of_another_rule(pattern: Pattern, automaton: Automaton) -> None:
    if pattern.rule and not _is_same_rule(pattern.rule, automaton):
        message = _(
            "warning: the pattern is for the rule `{rule}`, but is run under `{table}`",
            rule=excerpt(pattern.rule),
            table=automaton.table.name,
        )
        echo_err(message)


def _is_same_rule(rule: str, automaton: Automaton) -> bool:
    try:
        raw = rulestring.read(rule)
    except TableError:
        return False
    if raw:
        return rule_string(transitions(bind_table(raw))) == rule_name(automaton)
    return rule.lower().replace("-", "") == file_name(automaton.table).replace("-", "")
