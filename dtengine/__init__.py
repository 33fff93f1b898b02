"""Load a decision table, prove it complete and free of conflicts, and run it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dtengine.analysis import Finding, Report
    from dtengine.analysis.checks import check
    from dtengine.errors import DecisionError, DtengineError, GridError, TableError
    from dtengine.formats import load, load_all
    from dtengine.grid.automaton import Automaton
    from dtengine.model import Table
    from dtengine.runtime import compile

__version__ = "0.1.0"
__all__ = [
    "Automaton",
    "DecisionError",
    "DtengineError",
    "Finding",
    "GridError",
    "Report",
    "Table",
    "TableError",
    "check",
    "compile",
    "load",
    "load_all",
]

# Imported on first use: `dtengine check` runs on every save, and has no time for numpy.
_HOMES = {
    "Automaton": "grid.automaton",
    "DecisionError": "errors",
    "DtengineError": "errors",
    "Finding": "analysis",
    "GridError": "errors",
    "Report": "analysis",
    "Table": "model",
    "TableError": "errors",
    "check": "analysis.checks",
    "compile": "runtime",
    "load": "formats",
    "load_all": "formats",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'dtengine' has no attribute {name!r}")
    return getattr(import_module(f"dtengine.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
