"""Compiles a circuit with Numba, to machine code that runs without it.

The kernel takes a slice of columns through all its generations while they are in the cache. Each
generation's slice lies a little further left, where the one before has computed all that it reads.
"""

from typing import Any

import numba
from numba import types
from numba.extending import register_jitable

from dtengine.grid.stepping.bit_planes import VECTOR_WORDS
from dtengine.grid.stepping.circuit import Circuit
from dtengine.grid.stepping.gates import Input
from dtengine.grid.stepping.numpy_stepper import define
from dtengine.grid.stepping.resubstitution import shrunk
from dtengine.grid.stepping.vectors import load, store

Pointer = Any  # to words
ROWS_AT_ONCE = 8  # the processor can fetch ahead in only so many rows
_LARGE_CIRCUIT = 100  # in gates; a second copy of it takes too long to compile
_ROW_NAMES = {-1: "above", 0: "beside", 1: "below"}
_jit = register_jitable(error_model="numpy", forceinline=True)  # with no errors, it needs no Python


def compile_kernel(circuit: Circuit) -> tuple[str, str]:
    """The LLVM code, and the name in it of the function `run`."""
    sweep, depth = _jit(_sweep(shrunk(circuit))), circuit.depth

    def run(
        old: Pointer, new: Pointer, height: int, grids: int, width: int, rows: int,
        wrap_rows: int, wrap_columns: int, steps: int, slice_vectors: int,
    ) -> None:  # fmt: skip
        """Steps `old` and `new` in turn. `height` is in words, and `rows` in cells."""
        pitch, at_once = grids * width, slice_vectors * VECTOR_WORDS  # in words
        size, start = (height + 2) * pitch, 1
        while start < pitch + steps * VECTOR_WORDS:
            before, after = old, new
            for generation in range(steps):
                left = start - generation * VECTOR_WORDS
                left, right = max(left, 1), min(left + at_once, pitch - 1)
                for plane in range(depth if left < right else 0):
                    if left == 1 or right == pitch - 1:
                        _fill_sides(before, plane * size, size, width, wrap_columns)
                    first, count = plane * size + left - 1, right - left + 2
                    _fill_ends(before, first, count, height, pitch, rows, wrap_rows)
                for top in range(0, height, ROWS_AT_ONCE):
                    for column in range(left, right, VECTOR_WORDS):
                        at = top * pitch + min(column, pitch - 1 - VECTOR_WORDS)
                        if height - top >= ROWS_AT_ONCE:  # a constant count compiles better
                            sweep(before, after, at, ROWS_AT_ONCE, pitch, size)
                        else:
                            sweep(before, after, at, height - top, pitch, size)
                before, after = after, before
            start += at_once

    signature = types.void(*[types.CPointer(types.uint64)] * 2, *[types.int64] * 8)
    compiled = numba.cfunc(signature, error_model="numpy")(run)
    return compiled.inspect_llvm(), compiled.native_name


def _sweep(circuit: Circuit) -> Any:
    """A function that steps one column of vectors, from the top. Each row is summed once."""

    def sums(row: str) -> list[str]:
        return [f"{row}{wire}" for wire in circuit.row.outputs]

    def read_plane(bit: Input, rows_up: int = 0) -> str:
        return f"load(old, {bit.source} * size - {rows_up} * pitch + {bit.offset} + at)"

    def read_sum(bit: Input) -> str:
        if isinstance(plane := circuit.row.gates[bit.source], Input):
            return read_plane(plane, 1 - bit.offset)  # loading it again saves a register
        return f"{_ROW_NAMES[bit.offset]}{bit.source}"

    outputs = [f"output{n}" for n in range(len(circuit.cell.outputs))]
    moves = zip(sums("above") + sums("beside"), sums("beside") + sums("below"), strict=True)
    one_row = [
        # The mask changes nothing. It stops the compiler from using up registers, one for each row.
        f"at = at + pitch & {2**47 - 1}",
        *circuit.row.lines(read_plane, sums("below")),
        *circuit.cell.lines(read_sum, outputs),
        *(f"store(new, {n} * size + at - pitch, {name})" for n, name in enumerate(outputs)),
        *(f"{upper} = {lower}" for upper, lower in moves),
    ]
    # With two rows in each turn of the loop, the compiler need not move the sums.
    copies = 2 if circuit.size < _LARGE_CIRCUIT else 1
    body = [
        "OFF = load(old, 0) ^ load(old, 0)",
        "ON = ~OFF",
        *circuit.row.lines(read_plane, sums("above")),
        "at += pitch",
        *circuit.row.lines(read_plane, sums("beside")),
        "while True:",
        *(f"    {line}" for line in [*one_row, "rows -= 1", "if not rows: break"] * copies),
    ]
    return define("sweep(old, new, at, rows, pitch, size)", body, load=load, store=store)


# These two repeat `bit_planes.fill_halo`, for one plane, and for `count` columns of it.


def _fill_sides(words: Pointer, start: int, size: int, width: int, wrap: int) -> None:
    for row in range(size // width):
        left = start + row * width
        words[left] = words[left + width - 2] if wrap else numba.uint64(0)
        words[left + width - 1] = words[left + 1] if wrap else numba.uint64(0)


def _fill_ends(
    words: Pointer, start: int, count: int, height: int, pitch: int, rows: int, wrap: int
) -> None:
    one, wrap_bit, band = numba.uint64(1), numba.uint64(wrap), numba.uint64((rows - 1) // height)
    first, bottom = start + pitch, start + height * pitch
    last = first + (rows - 1) % height * pitch
    for i in range(count):
        words[start + i] = words[bottom + i] << one | words[last + i] >> band & wrap_bit
    for i in range(count):
        words[bottom + pitch + i] = words[first + i] >> one
    for i in range(count):
        kept = words[last + pitch + i] & ~(one << band)
        words[last + pitch + i] = kept | (words[first + i] & wrap_bit) << band


_jit(_fill_sides)
_jit(_fill_ends)
