"""A network of logic gates. Each works on a whole word, and so on 64 cells at once."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

Wire = int  # the gate that drives it, by its place in `Network.gates`
OFF, ON = -1, -2


class Tap(NamedTuple):
    """An input: one bit of the state of the cell so many rows down and columns right."""

    plane: int
    down: int
    right: int


class Gate(NamedTuple):
    operator: str
    operands: tuple[Wire, ...]


class Network:
    def __init__(self) -> None:
        self.gates: list[Tap | Gate] = []
        self._wires: dict[Tap | Gate, Wire] = {}

    def wire(self, gate: Tap | Gate) -> Wire:
        """A gate that is asked for twice is built once."""
        if gate not in self._wires:
            self._wires[gate] = len(self.gates)
            self.gates.append(gate)
        return self._wires[gate]

    def invert(self, a: Wire) -> Wire:
        return {OFF: ON, ON: OFF}[a] if a < 0 else self.wire(Gate("~", (a,)))

    def both(self, a: Wire, b: Wire) -> Wire:
        a, b = sorted((a, b))
        return b if a in (ON, b) else OFF if a == OFF else self.wire(Gate("&", (a, b)))

    def either(self, a: Wire, b: Wire) -> Wire:
        a, b = sorted((a, b))
        return b if a in (OFF, b) else ON if a == ON else self.wire(Gate("|", (a, b)))

    def differ(self, a: Wire, b: Wire) -> Wire:
        a, b = sorted((a, b))
        if a < 0:
            return b if a == OFF else self.invert(b)
        return OFF if a == b else self.wire(Gate("^", (a, b)))

    def choose(self, switch: Wire, low: Wire, high: Wire) -> Wire:
        """`high` where the switch is on, and `low` elsewhere."""
        if high == OFF:
            return self.both(self.invert(switch), low)
        if high == ON:
            return self.either(switch, low)
        if low == ON:
            return self.either(self.invert(switch), high)
        return self.differ(low, self.both(switch, self.differ(low, high)))

    def count(self, wires: Sequence[Wire]) -> list[Wire]:
        """How many of the wires are on, in binary, lowest bit first.

        An adder turns three bits of one weight into one of that weight and one of the next.
        """
        digits, level = [], list(wires)
        while level:
            carries = []
            while len(level) > 1:
                a, b, c, *level = [*level, OFF] if len(level) == 2 else level
                half = self.differ(a, b)
                level.append(self.differ(half, c))
                carries.append(self.either(self.both(a, b), self.both(half, c)))
            digits.append(level[0])
            level = carries
        return digits

    def realise(self, switches: Sequence[Wire], cases: Mapping[int, int]) -> Wire:
        """A wire that is on where a case says so. Bit i of a case's key is `switches[i]`.

        This is Shannon's expansion: split on the highest switch, and realise each half.
        Keys that are absent cannot occur, so halves that never disagree need no split.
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
            return self.choose(switches[size - 1], low, high)

        on = _bit_set([key for key, value in cases.items() if value])
        off = _bit_set([key for key, value in cases.items() if not value])
        wire = expand(len(switches), on, off)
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
    octets = np.zeros(max(members, default=0) // 8 + 1, np.uint8)
    np.bitwise_or.at(octets, places >> 3, (1 << (places & 7)).astype(np.uint8))
    return int.from_bytes(octets.tobytes(), "little")
