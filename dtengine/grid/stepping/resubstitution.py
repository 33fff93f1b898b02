"""Makes a circuit's second stage smaller, by a random walk through circuits that are equal to it.

Each move takes one gate, and looks for other wires that can give the same result wherever that
result matters. Gates that only it used then fall away. A wire's values in every case that can
occur are the bits of one integer, so each move is proved, and not sampled.
"""

import random
from collections.abc import Callable, Iterator
from itertools import combinations, product
from math import prod
from operator import and_, invert, or_, xor

from dtengine.grid.stepping.circuit import Circuit, Stage
from dtengine.grid.stepping.gates import OFF, ON, Gate, Input, Network, Wire

Gates = dict[Wire, Gate]  # each after its operands
Values = dict[Wire, int]  # bit n is the wire's value in case n

MOST_GATES, MOST_CASES, MOST_STATES = 150, 2**15, 8  # larger circuits are left as they are

MOVES = 3_000
_OPERATORS: dict[str, Callable[..., int]] = {
    "&": and_,
    "|": or_,
    "^": xor,
    "~": invert,
    "& ~": lambda a, b: a & ~b,
    "": lambda a: a,  # no gate: another wire has these values
}


def shrunk(circuit: Circuit) -> Circuit:
    gates = {wire: gate for wire, gate in circuit.cell.gates.items() if isinstance(gate, Gate)}
    if not 0 < len(gates) <= MOST_GATES or circuit.states > MOST_STATES:
        return circuit
    rows = _different_rows(circuit)
    if prod(map(len, rows)) > MOST_CASES:
        return circuit
    cases = list(product(*rows))
    inputs = {wire: gate for wire, gate in circuit.cell.gates.items() if isinstance(gate, Input)}
    values = {OFF: 0, ON: -1} | {
        wire: int("".join(case[bit.offset + 1][bit.source] for case in cases), 2)
        for wire, bit in inputs.items()
    }
    walk = _Walk(gates, values, circuit.cell.outputs, (1 << len(cases)) - 1)
    network, wires = Network(), {OFF: OFF, ON: ON}
    wires |= {wire: network.wire(bit) for wire, bit in inputs.items()}
    for wire, (operator, operands) in walk.smallest().items():
        gate = Gate(operator, tuple(wires[operand] for operand in operands))
        wires[wire] = network.wire(gate) if operator else gate.operands[0]
    cell = Stage(network, tuple(wires[wire] for wire in circuit.cell.outputs))
    return Circuit(circuit.row_network, cell, circuit.states)


def _different_rows(circuit: Circuit) -> list[list[dict[Wire, str]]]:
    """For the row above, the cell's own and the one below: each set of sums that it can have."""
    inputs = [gate for gate in circuit.cell.gates.values() if isinstance(gate, Input)]
    rows: list[dict[tuple[int, ...], dict[Wire, str]]] = [{}, {}, {}]
    for states in product(range(circuit.states), repeat=3):
        values: Values = {}
        for wire, gate in circuit.row.gates.items():
            if isinstance(gate, Input):
                values[wire] = states[gate.offset + 1] >> gate.source & 1
            else:
                values[wire] = _value(gate, values) & 1
        for offset, seen in enumerate(rows, -1):
            read = {bit.source: values[bit.source] for bit in inputs if bit.offset == offset}
            seen[tuple(read.values())] = {wire: str(value) for wire, value in read.items()}
    return [list(seen.values()) for seen in rows]


def _value(gate: Gate, values: Values) -> int:
    return _OPERATORS[gate.operator](*map(values.__getitem__, gate.operands))


class _Walk:
    def __init__(self, gates: Gates, inputs: Values, outputs: tuple[Wire, ...], every: int) -> None:
        self.gates, self.inputs, self.outputs, self.every_case = gates, inputs, outputs, every
        self.random = random.Random(0)

    def smallest(self) -> Gates:
        best = self.gates
        for _move in range(MOVES):
            self._move(self.random.choice(list(self.gates)))
            best = min(best, self.gates, key=len)
        return best

    def _move(self, target: Wire) -> None:
        """The target matters in the cases where flipping it changes an output."""
        values = dict(self.inputs)
        for wire, gate in self.gates.items():
            values[wire] = _value(gate, values)
        flipped, affected = values | {target: ~values[target]}, {target}
        for wire, gate in self.gates.items():
            if not affected.isdisjoint(gate.operands):
                affected.add(wire)
                flipped[wire] = _value(gate, flipped)
        matters = 0
        for wire in self.outputs:
            matters |= (values[wire] ^ flipped[wire]) & self.every_case
        # A wire that depends on the target would make a loop.
        usable = {w: v & matters for w, v in values.items() if w not in affected and w >= 0}
        if found := list(_replacements(values[target] & matters, usable)):
            self.gates = self._sorted(self.gates | {target: self.random.choice(found)})

    def _sorted(self, gates: Gates) -> Gates:
        """The gates that the outputs need, each after its operands."""
        needed: Gates = {}

        def visit(wire: Wire) -> Wire:
            if wire in gates and wire not in needed:
                operator, operands = gates[wire]
                operands = tuple(map(visit, operands))
                if not operator and wire not in self.outputs:
                    return operands[0]
                needed[wire] = Gate(operator, operands)
            return wire

        for output in self.outputs:
            visit(output)
        return needed


def _replacements(wanted: int, usable: Values) -> Iterator[Gate]:
    """Each single gate over these wires that gives the wanted values."""
    by_value = {value: wire for wire, value in usable.items()}
    if wanted in by_value:
        yield Gate("", (by_value[wanted],))
        return
    # Only a superset of the wanted cases can go into an AND, and only a subset into an OR.
    supersets = [(w, v) for w, v in usable.items() if v & wanted == wanted]
    subsets = [(w, v) for w, v in usable.items() if v | wanted == wanted]
    apart = [(w, v) for w, v in usable.items() if not v & wanted]
    for operator, pairs in [
        ("&", combinations(supersets, 2)),
        ("|", combinations(subsets, 2)),
        ("& ~", product(supersets, apart)),
    ]:
        apply = _OPERATORS[operator]
        yield from (Gate(operator, (a, b)) for (a, x), (b, y) in pairs if apply(x, y) == wanted)
    for wire, value in usable.items():
        if by_value.get(value ^ wanted, -1) > wire:
            yield Gate("^", (wire, by_value[value ^ wanted]))
