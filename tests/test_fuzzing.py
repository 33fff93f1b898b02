import random

import pytest

from tests.fuzzing import TARGETS, mutated


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_text_is_read_or_refused(name):
    target, texts = TARGETS[name]
    pick = random.Random(name)
    for _try in range(300):
        target(mutated(pick.choice(texts), pick))
