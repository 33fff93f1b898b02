"""Steps packed grids with numpy, or with Numba if the job is long enough."""

import os
from contextlib import suppress
from functools import cached_property

import numpy as np

from dtengine.grid.frame import Cells
from dtengine.grid.randomness import Words
from dtengine.grid.stepping.bit_planes import pack, unpack
from dtengine.grid.stepping.circuit import build_circuit
from dtengine.grid.stepping.numpy_stepper import WORDS_AT_ONCE, NumpyStepper
from dtengine.grid.stepping.tossing import Locate, apply_coins
from dtengine.runtime.transitions import Transitions

# Rough costs, in seconds. They choose the stepper, and never change a result.
_GATE_ON_A_WORD, _GATE_CALL = 0.25e-9, 0.5e-6
_STARTING_NUMBA, _COMPILING_A_GATE, _LOADING = 2.0, 0.002, 0.4


class Engine:
    def __init__(self, transitions: Transitions, seed: int) -> None:
        self.circuit = build_circuit(transitions)
        self.has_coin, self.seed = transitions.has_coin, seed
        self.uses_numba = False
        self.numba_missing = False  # Numba would have been faster, but is not installed
        self._spent = 0.0  # estimated seconds of all the jobs so far

    @cached_property
    def stepper(self) -> NumpyStepper:
        return NumpyStepper(self.circuit)

    def use_numba(self, threads: int | None = None) -> None:
        try:
            from dtengine.grid.stepping.numba_stepper import NumbaStepper

            self.stepper = NumbaStepper(self.circuit, threads or _threads())
            self.uses_numba = True
        except ImportError:
            self.numba_missing = True

    def seconds(self, words: int) -> float:
        """An estimate of how long numpy takes for one generation."""
        calls = words // WORDS_AT_ONCE + 1
        return (self.circuit.size + 10) * (words * _GATE_ON_A_WORD + calls * _GATE_CALL)

    def choose_stepper(self, words: int, generations: int) -> None:
        """Switches to Numba if the jobs so far take longer than compiling, or loading."""
        compiling = _STARTING_NUMBA + _COMPILING_A_GATE * self.circuit.size
        # A few steps on a small grid are mostly packing, and Numba does not speed that up.
        gains = generations > 8 or words > WORDS_AT_ONCE
        if gains and not (self.uses_numba or self.numba_missing):
            seconds = self._spent + self.seconds(words) * min(generations, 2**60)
            if seconds > compiling or (seconds > _LOADING and self._is_compiled):
                self.use_numba()

    @cached_property
    def _is_compiled(self) -> bool:
        with suppress(ImportError):
            from dtengine.grid.stepping.machine_code import is_compiled

            return is_compiled(self.circuit)
        return False

    def run(
        self, planes: Words, rows: int, wrap: bool, generations: range, locate: Locate
    ) -> Words:
        """Runs these generations. It may overwrite the given planes."""
        self._spent += self.seconds(planes[0].size) * len(generations)
        if not self.has_coin:
            return self.stepper.run(planes, rows, wrap, len(generations))
        for generation in generations:
            planes = apply_coins(self.outputs(planes, rows, wrap), self.seed, generation, locate)
        return planes

    def run_cells(self, grids: Cells, generations: range, locate: Locate) -> Cells:
        """Like `run` with dead edges, for a short job on grids that are not packed."""
        planes, rows = pack(grids, self.circuit.depth), grids.shape[1]
        self.choose_stepper(planes[0].size, len(generations))
        return unpack(self.run(planes, rows, False, generations, locate), rows)

    def outputs(self, planes: Words, rows: int, wrap: bool) -> Words:
        outputs = np.empty((len(self.circuit.cell.outputs), *planes.shape[1:]), np.uint64)
        self.stepper.step(planes, outputs, rows, wrap)
        return outputs


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _threads() -> int:
    wanted = os.environ.get("NUMBA_NUM_THREADS", "")
    return (int(wanted) if wanted.isdecimal() else cores()) or 1
