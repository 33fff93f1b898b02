"""Compiled circuits against numpy's, which `test_automaton.py` holds to the interpreter."""

import os
import random
import subprocess
import sys
import zlib

import numpy as np
import pytest

from dtengine import Automaton, load
from dtengine.grid.randomness import random_grid
from dtengine.grid.stepping import disk_cache, resubstitution
from tests.grid.test_automaton import random_table
from tests.seeds import seeds

# Prints a digest of a run, that it was compiled, and whether it needed the compiler.
RUN = """
import sys, zlib
from dtengine import Automaton, load
from dtengine.grid.randomness import random_grid
automaton = Automaton(load("life"))
automaton.engine.use_numba()
digest = zlib.crc32(automaton.run(random_grid(70, 70, 0.4), 9))
print(digest, automaton.engine.uses_numba, "numba" in sys.modules)
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DTENGINE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def with_numpy(table, edges):
    automaton = Automaton(table, edges)
    automaton.engine.numba_missing = True
    return automaton


@pytest.mark.sampled
@pytest.mark.parametrize("name", ["life", "B03/S2/C5V", "two-strains"])
def test_numba_gives_the_same_grids_on_any_number_of_threads(name, monkeypatch):
    """Each table takes seconds to compile. These have one plane, three planes, and a coin."""
    pytest.importorskip("numba")
    table = load(name)
    for edges, slice_words in [("dead", 1), ("wrap", 3000)]:
        monkeypatch.setattr("dtengine.grid.stepping.numba_stepper.SLICE_WORDS", slice_words)
        plain, fast = with_numpy(table, edges), Automaton(table, edges)
        shapes = [(1, 1), (65, 3), (64, 4), (1100, 7), (9, 2101), (128, 1102), (577, 1027)]
        for shape, threads in zip(shapes, [1, 1, 1, 1, 5, 2, 2], strict=True):
            fast.engine.use_numba(threads)
            cells = random_grid(*shape, 0.4, len(table.grid.states))
            generations = 3 if plain.transitions.has_coin else 71
            assert np.array_equal(fast.run(cells, generations), plain.run(cells, generations))
        grids = random_grid(60, 9, 0.4).reshape(3, 20, 9)
        assert np.array_equal(fast.run_batch(grids, 9), plain.run_batch(grids, 9))
        assert fast.engine.uses_numba and not plain.engine.uses_numba


@pytest.mark.parametrize("seed", seeds(12))
def test_a_shrunk_circuit_gives_the_same_grids(seed, monkeypatch):
    monkeypatch.setattr(resubstitution, "MOVES", 100)
    table = random_table(random.Random(seed))
    plain, small = with_numpy(table, "wrap"), with_numpy(table, "wrap")
    small.engine.circuit = resubstitution.shrunk(plain.engine.circuit)
    assert small.engine.circuit.size <= plain.engine.circuit.size
    for density in (0.2, 0.6, 0.95):
        cells = random_grid(200, 200, density, len(table.grid.states))
        assert np.array_equal(small.run(cells), plain.run(cells))


def test_only_a_long_job_asks_for_numba(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    engine = Automaton(load("life")).engine
    engine.choose_stepper(words=100, generations=1000)
    assert not engine.numba_missing
    engine.choose_stepper(words=70_000, generations=100_000)
    assert engine.numba_missing and not engine.uses_numba


def test_a_second_process_needs_no_compiler():
    pytest.importorskip("numba")
    from dtengine.grid.stepping.machine_code import is_compiled

    life = Automaton(load("life"))
    life.engine.use_numba()
    digest = zlib.crc32(life.run(random_grid(70, 70, 0.4), 9))
    ran = subprocess.run([sys.executable, "-c", RUN], capture_output=True, encoding="utf-8")
    assert ran.stdout.split() == [str(digest), "True", "False"], ran.stderr
    assert not is_compiled(Automaton(load("B3/S234")).engine.circuit)


def test_a_damaged_or_misplaced_entry_is_a_miss(cache):
    disk_cache.write("a", b"code of a")
    (path,) = cache.iterdir()
    whole = path.read_bytes()
    disk_cache.write("b", b"code of b")
    (other,) = set(cache.iterdir()) - {path}
    assert (disk_cache.read("a"), disk_cache.read("c")) == (b"code of a", None)
    for damaged in (b"", whole[:-1], whole[:-1] + b"?", other.read_bytes()):
        path.write_bytes(damaged)
        assert disk_cache.read("a") is None
    disk_cache.write("a", b"code of a")
    assert disk_cache.read("a") == b"code of a"


def test_a_cache_that_cannot_be_written_is_done_without(cache):
    cache.write_text("a file, where the folder should be", encoding="utf-8")
    disk_cache.write("a", b"code")
    assert disk_cache.read("a") is None


def test_the_oldest_entries_make_room(cache, monkeypatch):
    monkeypatch.setattr(disk_cache, "MOST_BYTES", 2500)
    for key in "abc":
        disk_cache.write(key, bytes(1000))
        for path in cache.iterdir():
            os.utime(path, (0, path.stat().st_mtime - 10))
    assert [key for key in "abc" if disk_cache.read(key)] == ["b", "c"]
