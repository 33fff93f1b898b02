"""Load a decision table, prove it complete and free of conflicts, and run it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dtengine.analysis import Finding, Report
    from dtengine.analysis.checks import check
    from dtengine.api import Comparison, LossWarning, complete, diff, dumps, loads, simplify
    from dtengine.errors import DecisionError, DtengineError, GridError, TableError
    from dtengine.formats import load, load_all
    from dtengine.grid.automaton import Automaton
    from dtengine.model import Table
    from dtengine.runtime import compile
    from dtengine.runtime.frames import decide_frame

__version__ = "0.2.0"
__all__ = [
    "Automaton",
    "Comparison",
    "DecisionError",
    "DtengineError",
    "Finding",
    "GridError",
    "LossWarning",
    "Report",
    "Table",
    "TableError",
    "check",
    "compile",
    "complete",
    "decide_frame",
    "diff",
    "dumps",
    "load",
    "load_all",
    "loads",
    "simplify",
]

# Imported on first use: `dtengine check` runs on every save, and has no time for numpy.
_HOMES = {
    "Automaton": "grid.automaton",
    "Comparison": "api",
    "DecisionError": "errors",
    "DtengineError": "errors",
    "Finding": "analysis",
    "GridError": "errors",
    "LossWarning": "api",
    "Report": "analysis",
    "Table": "model",
    "TableError": "errors",
    "check": "analysis.checks",
    "compile": "runtime",
    "complete": "api",
    "decide_frame": "runtime.frames",
    "diff": "api",
    "dumps": "api",
    "load": "formats",
    "load_all": "formats",
    "loads": "api",
    "simplify": "api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'dtengine' has no attribute {name!r}")
    return getattr(import_module(f"dtengine.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
