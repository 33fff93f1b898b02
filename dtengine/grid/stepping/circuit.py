"""A table's transitions as one circuit, and that circuit as lines of Python."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from dtengine.grid.stepping.gates import OFF, ON, Gate, Input, Network, Wire
from dtengine.runtime.transitions import Transitions, states_counted

_MANY_CASES = 5_000  # past this, a second order of expansion costs more than it saves


@dataclass(frozen=True)
class Circuit:
    """`outputs` are the bits of the next state.

    With a coin there are twice as many: the bits for tails, then whether heads flips each one.
    """

    network: Network
    depth: int  # bits in a state
    outputs: tuple[Wire, ...]

    @cached_property
    def wires(self) -> list[Wire]:
        return self.network.needed(self.outputs)

    def lines(self, read: Callable[[Input], str], write: Callable[[int], str]) -> Iterator[str]:
        """Python statements. `read` and `write` give the code for an input and an output.

        A variable is reused after its last use, which keeps numpy's arrays in the cache.
        """
        gates = {wire: self.network.gates[wire] for wire in self.wires}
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
        yield from (f"{write(n)} = {names[wire]}" for n, wire in enumerate(self.outputs))


def build_circuit(transitions: Transitions) -> Circuit:
    """The order of the inputs affects the size, so two orders are tried."""
    inputs = list(range(1 + len(transitions.count_names)))
    is_large = len(transitions.next_states) > _MANY_CASES
    orders = [inputs[::-1]] if is_large else [inputs, inputs[::-1]]
    return min((_build(transitions, order) for order in orders), key=lambda c: len(c.wires))


def _build(transitions: Transitions, order: list[int]) -> Circuit:
    network, depth = Network(), (len(transitions.spec.states) - 1).bit_length()
    inputs = [_state(network, depth, 0, 0)]
    inputs += [_count(network, depth, transitions, name) for name in transitions.count_names]
    selectors = [wire for n in order for wire in inputs[n]]
    places = [(n, sum(len(inputs[m]) for m in order[: order.index(n)])) for n in order]

    sides: tuple[dict[int, int], ...] = ({}, {})
    for case, state in transitions.next_states.items():
        key = sum(case[n] << place for n, place in places)
        sides[transitions.has_coin and case[-1]][key] = state
    tails, heads = sides
    wanted = [tails, {key: tails[key] ^ heads[key] for key in heads}] if heads else [tails]
    outputs = (
        network.truth_table(selectors, {key: state >> bit & 1 for key, state in states.items()})
        for states in wanted
        for bit in range(depth)
    )
    return Circuit(network, depth, tuple(outputs))


def _state(network: Network, depth: int, down: int, right: int) -> list[Wire]:
    return [network.wire(Input(plane, down, right)) for plane in range(depth)]


def _count(network: Network, depth: int, transitions: Transitions, name: str) -> list[Wire]:
    spec = transitions.spec
    counted = {state: state in states_counted(spec, name) for state in range(len(spec.states))}
    around = (_state(network, depth, *offset) for offset in spec.offsets)
    return network.count([network.truth_table(state, counted) for state in around])
