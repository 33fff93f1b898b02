"""The two things that we need of pytest-bdd and its public API does not offer.

It drops a scenario, or a whole file, while it reads, and calls no hook: so we read for it. And it
cannot say that a user's own step comes before a plugin's: so we ask it first. Should a release of
pytest-bdd move these names, the plugin fails on import or on every scenario, never in silence.
"""

from collections.abc import Callable
from importlib import import_module

import pytest
from pytest_bdd.gherkin_parser import GherkinDocument
from pytest_bdd.parser import FeatureParser, Step
from pytest_bdd.scenario import get_step_function

from dtengine.bdd.gherkin.reader import Node


def read_features_with(read: Callable[[str, str], Node], patch: pytest.MonkeyPatch) -> list[str]:
    """From now on `read(path, encoding)` gives a feature's tree, and none is taken from a cache.

    Returns the paths of those that were read without us.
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
