"""All our uses of pytest-bdd that its documentation does not promise. Each says why it must be.

If a release moves one of these names, the plugin fails as it starts, and says which.
"""

from collections.abc import Callable
from importlib import import_module
from importlib.metadata import version
from typing import Any

import pytest

from dtengine.bdd.gherkin.reader import Node
from dtengine.i18n import _

INTERNALS = {
    # It drops scenarios while it reads a file, refuses others, and calls no hook until they run.
    "get_gherkin_document": "parser",
    "GherkinDocument": "gherkin_parser",
    # It keeps each feature for the life of the process, so a second session would run the old text.
    "features": "feature",
    # It cannot rank a plugin's steps below those of other plugins, or of the top conftest.py.
    "get_step_function": "scenario",
}


def _internal(name: str) -> Any:
    try:
        return getattr(import_module(f"pytest_bdd.{INTERNALS[name]}"), name)
    except (ImportError, AttributeError):
        message = _(
            "pytest-bdd {version} has no `{name}`, which dtengine needs; install an earlier one",
            version=version("pytest-bdd"),
            name=f"{INTERNALS[name]}.{name}",
        )
        raise pytest.UsageError(message) from None


def read_features_with(
    read: Callable[[str, str], Node | None], patch: pytest.MonkeyPatch
) -> list[str]:
    """Makes pytest-bdd get each feature's tree from `read(path, encoding)`, unless that is None.

    Returns the paths of the features that it has already read.
    """
    found = {name: _internal(name) for name in INTERNALS}

    def get_document(path: str, encoding: str = "utf-8") -> object:
        if (tree := read(path, encoding)) is None:
            return found["get_gherkin_document"](path, encoding)
        return found["GherkinDocument"].from_dict(tree)

    for name, value in (("get_gherkin_document", get_document), ("features", {})):
        patch.setattr(import_module(f"pytest_bdd.{INTERNALS[name]}"), name, value)
    return list(found["features"])


def is_defined(request: pytest.FixtureRequest, step: object) -> bool:
    return _internal("get_step_function")(request, step) is not None
