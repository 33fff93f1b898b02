import random

import pytest

from tests.fuzzing.mutations import mutated
from tests.fuzzing.targets import TARGETS, copy_samples, samples
from tests.seeds import scaled


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    copy_samples(path := tmp_path_factory.mktemp("samples"))
    return path


@pytest.mark.parametrize("name", TARGETS)
def test_a_damaged_file_is_read_or_refused_with_its_place(name, folder, monkeypatch):
    monkeypatch.chdir(folder)
    target, files, pick, outcomes = TARGETS[name], samples(name), random.Random(name), set()
    assert target.function(files[0])
    for _try in range(scaled(target.tries)):
        sound = (file := pick.choice(files)).read_bytes()
        file.write_bytes(mutated(sound, file.suffix, pick))
        try:
            outcomes.add(target.function(file))
        except Exception as error:
            error.add_note(f"{file}: {file.read_bytes()!r}")
            raise
        finally:
            file.write_bytes(sound)
    assert False in outcomes  # or the damage does not reach the reader
