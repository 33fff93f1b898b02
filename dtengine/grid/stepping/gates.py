"""A network of logic gates. Each works on a whole word, and so on 64 cells at once."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

Wire = int  # the output of a gate: an index into `Network.gates`
OFF, ON = -1, -2  # the constant wires; they sort before all others


class Input(NamedTuple):
    """A bit of a neighbour: which plane or sum it is, and how far to the right or down."""

    source: int
    offset: int


class Gate(NamedTuple):
    operator: str
    operands: tuple[Wire, ...]


class Network:
    def __init__(self) -> None:
        self.gates: list[Input | Gate] = []
        self._wires: dict[Input | Gate, Wire] = {}

    def wire(self, gate: Input | Gate) -> Wire:
        """Adds the gate, unless the network has it already."""
        if gate not in self._wires:
            self._wires[gate] = len(self.gates)
            self.gates.append(gate)
        return self._wires[gate]

    def input(self, source: int, offset: int) -> Wire:
        """A constant is the same everywhere, so it needs no input."""
        return source if source < 0 else self.wire(Input(source, offset))

    def not_(self, a: Wire) -> Wire:
        return {OFF: ON, ON: OFF}[a] if a < 0 else self.wire(Gate("~", (a,)))

    def and_(self, a: Wire, b: Wire) -> Wire:
        a, b = sorted((a, b))
        return b if a in (ON, b) else OFF if a == OFF else self.wire(Gate("&", (a, b)))

    def or_(self, a: Wire, b: Wire) -> Wire:
        a, b = sorted((a, b))
        return b if a in (OFF, b) else ON if a == ON else self.wire(Gate("|", (a, b)))

    def xor(self, a: Wire, b: Wire) -> Wire:
        a, b = sorted((a, b))
        if a < 0:
            return b if a == OFF else self.not_(b)
        return OFF if a == b else self.wire(Gate("^", (a, b)))

    def select(self, selector: Wire, low: Wire, high: Wire) -> Wire:
        """`high` where the selector is on, and `low` elsewhere."""
        if high == OFF:
            return self.and_(self.not_(selector), low)
        if high == ON:
            return self.or_(selector, low)
        if low == ON:
            return self.or_(self.not_(selector), high)
        return self.xor(low, self.and_(selector, self.xor(low, high)))

    def add(self, numbers: Sequence[Sequence[Wire]]) -> list[Wire]:
        """The sum of the numbers. All are in binary, lowest bit first.

        A full adder turns three bits of one weight into one of that weight and one of the next.
        """
        digits, carries = list[Wire](), list[Wire]()
        while level := [n[len(digits)] for n in numbers if len(n) > len(digits)] + carries:
            carries = []
            while len(level) > 1:
                a, b, c, *level = [*level, OFF] if len(level) == 2 else level
                half = self.xor(a, b)
                level.append(self.xor(half, c))
                carries.append(self.or_(self.and_(a, b), self.and_(half, c)))
            digits.append(level[0])
        return digits

    def truth_table(self, selectors: Sequence[Wire], cases: Mapping[int, int]) -> Wire:
        """A wire that has the value `cases[key]`, where bit i of the key is `selectors[i]`.

        This is Shannon's expansion: split on the highest selector, and build each half.
        Keys that are absent cannot occur, so halves that never disagree need no split.
        `on` and `off` are sets of keys, stored as the bits of an integer.
        """

        @cache
        def expand(size: int, on: int, off: int) -> Wire:
            if not on or not off:
                return ON if on else OFF
            half = 1 << size - 1
            on_high, off_high = on >> half, off >> half
            on_low, off_low = on ^ on_high << half, off ^ off_high << half
            if not (on_low & off_high or on_high & off_low):
                return expand(size - 1, on_low | on_high, off_low | off_high)
            low, high = expand(size - 1, on_low, off_low), expand(size - 1, on_high, off_high)
            return self.select(selectors[size - 1], low, high)

        on = _bit_set([key for key, value in cases.items() if value])
        off = _bit_set([key for key, value in cases.items() if not value])
        wire = expand(len(selectors), on, off)
        expand.cache_clear()
        return wire

    def needed(self, outputs: Iterable[Wire]) -> list[Wire]:
        """The wires that the outputs depend on, each after its operands."""
        wanted = set(outputs)
        for wire in reversed(range(len(self.gates))):
            if wire in wanted and isinstance(gate := self.gates[wire], Gate):
                wanted.update(gate.operands)
        return sorted(wanted - {ON, OFF})


def _bit_set(members: list[int]) -> int:
    places = np.array(members, np.int64)
    as_bytes = np.zeros(max(members, default=0) // 8 + 1, np.uint8)
    np.bitwise_or.at(as_bytes, places >> 3, (1 << (places & 7)).astype(np.uint8))
    return int.from_bytes(as_bytes.tobytes(), "little")
