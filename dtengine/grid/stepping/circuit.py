"""A table's transitions as one circuit, and that circuit as lines of Python.

The circuit has two stages. The first sums each row of three cells. The second adds the sums above,
beside and below a cell, and picks its next state. So three cells share the work of one sum.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from dtengine.grid.stepping.gates import OFF, ON, Gate, Input, Network, Wire
from dtengine.runtime.transitions import Transitions, states_counted

_MANY_CASES = 5_000  # past this, a second order of expansion costs more than it saves


@dataclass(frozen=True)
class Stage:
    network: Network
    outputs: tuple[Wire, ...]

    @cached_property
    def gates(self) -> dict[Wire, Input | Gate]:
        return {wire: self.network.gates[wire] for wire in self.network.needed(self.outputs)}

    def lines(self, read: Callable[[Input], str], targets: list[str]) -> Iterator[str]:
        """Python statements. `read` gives the code for an input, and `targets` take the outputs.

        A variable is reused after its last use, which keeps numpy's arrays in the cache.
        """
        gates = self.gates
        last_use = {o: w for w, g in gates.items() if isinstance(g, Gate) for o in g.operands}
        names, spare = {OFF: "OFF", ON: "ON"}, list[str]()
        for wire, gate in gates.items():
            if isinstance(gate, Input):
                names[wire] = f"input{wire}"
                yield f"input{wire} = {read(gate)}"
                continue
            spent = (o for o in gate.operands if last_use[o] == wire and o not in self.outputs)
            spare += [names[o] for o in spent if isinstance(gates[o], Gate)]
            names[wire] = spare.pop() if spare else f"gate{wire}"
            *left, right = (names[operand] for operand in gate.operands)
            yield " ".join([names[wire], "=", *left, gate.operator, right])
        for target, wire in zip(targets, self.outputs, strict=True):
            yield f"{target} = {names[wire]}"


@dataclass(frozen=True)
class Circuit:
    """`row` reads the planes, to the left and right. `cell` reads `row`'s wires, above and below.

    The outputs of `cell` are the bits of the next state. With a coin there are twice as many:
    the bits for tails, then whether heads flips each one.
    """

    row_network: Network
    cell: Stage
    states: int

    @property
    def depth(self) -> int:
        """Bits in a state."""
        return (self.states - 1).bit_length()

    @cached_property
    def row(self) -> Stage:
        read = {gate.source for gate in self.cell.gates.values() if isinstance(gate, Input)}
        return Stage(self.row_network, tuple(sorted(read)))

    @property
    def size(self) -> int:
        return len(self.row.gates) + len(self.cell.gates)


def build_circuit(transitions: Transitions) -> Circuit:
    """The order of the inputs affects the size, so two orders are tried."""
    inputs = list(range(1 + len(transitions.count_names)))
    is_large = len(transitions.next_states) > _MANY_CASES
    orders = [inputs[::-1]] if is_large else [inputs, inputs[::-1]]
    return min((_build(transitions, order) for order in orders), key=lambda circuit: circuit.size)


def _build(transitions: Transitions, order: list[int]) -> Circuit:
    row, cell, depth = Network(), Network(), (len(transitions.spec.states) - 1).bit_length()
    inputs = [[cell.input(bit, 0) for bit in _state(row, depth, 0)]]
    inputs += [_count(row, cell, depth, transitions, name) for name in transitions.count_names]
    selectors = [wire for n in order for wire in inputs[n]]
    places = [(n, sum(len(inputs[m]) for m in order[: order.index(n)])) for n in order]

    sides: tuple[dict[int, int], ...] = ({}, {})
    for case, state in transitions.next_states.items():
        key = sum(case[n] << place for n, place in places)
        sides[transitions.has_coin and case[-1]][key] = state
    tails, heads = sides
    wanted = [tails, {key: tails[key] ^ heads[key] for key in heads}] if heads else [tails]
    outputs = (
        cell.truth_table(selectors, {key: state >> bit & 1 for key, state in states.items()})
        for states in wanted
        for bit in range(depth)
    )
    return Circuit(row, Stage(cell, tuple(outputs)), len(transitions.spec.states))


def _state(row: Network, depth: int, right: int) -> list[Wire]:
    return [row.input(plane, right) for plane in range(depth)]


def _count(row: Network, cell: Network, depth: int, rules: Transitions, name: str) -> list[Wire]:
    spec, sums = rules.spec, []
    counted = {state: state in states_counted(spec, name) for state in range(len(spec.states))}
    for down in (-1, 1, 0):
        # The sides come first, so that the row of three builds on their sum.
        around = (_state(row, depth, r) for r in (-1, 1, 0) if (down, r) in spec.offsets)
        digits = row.add([[row.truth_table(state, counted)] for state in around])
        sums.append([cell.input(digit, down) for digit in digits])
    return cell.add(sums)
