"""Stepping packed grids, by whichever stepper is the quicker for the job."""

from functools import cached_property

import numpy as np

from dtengine.grid.frame import Point
from dtengine.grid.randomness import Words
from dtengine.grid.stepping.circuit import circuit
from dtengine.grid.stepping.numpy_stepper import WORDS_AT_ONCE, Stepper, toss
from dtengine.runtime.transitions import Transitions

# Rough costs, in seconds. They choose the stepper, and never change a result.
_GATE_ON_A_WORD, _GATE_CALL = 0.25e-9, 0.5e-6
_STARTING_NUMBA, _COMPILING_A_GATE = 1.2, 0.002


class Engine:
    def __init__(self, transitions: Transitions, seed: int) -> None:
        self.circuit = circuit(transitions)
        self.has_coin, self.seed = transitions.has_coin, seed
        self.is_fast = False
        self.misses_numba = False  # it would have repaid its compiling, but is not installed
        self._spent = 0.0

    @cached_property
    def stepper(self) -> Stepper:
        return Stepper(self.circuit)

    def speed_up(self) -> None:
        """Goes over to Numba, if it is installed."""
        try:
            from dtengine.grid.stepping.numba_stepper import FastStepper
        except ImportError:
            self.misses_numba = True
        else:
            self.stepper, self.is_fast = FastStepper(self.circuit), True

    def seconds(self, words: int) -> float:
        """About how long numpy takes over one generation."""
        calls = words // WORDS_AT_ONCE + 1
        return (len(self.circuit.wires) + 10) * (words * _GATE_ON_A_WORD + calls * _GATE_CALL)

    def expect(self, words: int, generations: int) -> None:
        """Speeds up if this job, with those already done, would take longer than compiling."""
        compiling = _STARTING_NUMBA + _COMPILING_A_GATE * len(self.circuit.wires)
        # Single steps on a small grid go mostly on packing, which Numba does not shorten.
        gains = generations > 8 or words > WORDS_AT_ONCE
        repays = self._spent + self.seconds(words) * min(generations, 2**60) > compiling
        if gains and repays and not (self.is_fast or self.misses_numba):
            self.speed_up()

    def run(self, planes: Words, rows: int, wrap: bool, generations: range, origin: Point) -> Words:
        """Takes the planes through these generations. The planes given are used up."""
        self._spent += self.seconds(planes[0].size) * len(generations)
        if not self.has_coin:
            return self.stepper.run(planes, rows, wrap, len(generations))
        for generation in generations:
            planes = toss(self.outputs(planes, rows, wrap), self.seed, generation, origin)
        return planes

    def outputs(self, planes: Words, rows: int, wrap: bool) -> Words:
        outputs = np.empty((len(self.circuit.outputs), *planes.shape[1:]), np.uint64)
        self.stepper.step(planes, outputs, rows, wrap)
        return outputs
