"""The two uses of pytest-bdd's internals.

pytest-bdd drops scenarios while it reads a file, and calls no hook, so we read the file for it. It
also cannot put a user's step before a plugin's, so we ask it whether the user defines a step. If a
release moves these names, the plugin fails on import or on every scenario.
"""

from collections.abc import Callable
from importlib import import_module

import pytest
from pytest_bdd.gherkin_parser import GherkinDocument
from pytest_bdd.parser import FeatureParser, Step
from pytest_bdd.scenario import get_step_function

from dtengine.bdd.gherkin.reader import Node


def read_features_with(read: Callable[[str, str], Node], patch: pytest.MonkeyPatch) -> list[str]:
    """Makes pytest-bdd get each feature's tree from `read(path, encoding)`, and not its cache.

    Returns the paths of the features that it has already read.
    """

    class Parser(FeatureParser):
        def _parse_feature_file(self) -> GherkinDocument:
            return GherkinDocument.from_dict(read(self.abs_filename, self.encoding))

    features = import_module("pytest_bdd.feature")
    patch.setattr(features, "FeatureParser", Parser)
    earlier = list(features.features)
    patch.setattr(features, "features", {})
    return earlier


def is_defined(request: pytest.FixtureRequest, step: Step) -> bool:
    return get_step_function(request, step) is not None
