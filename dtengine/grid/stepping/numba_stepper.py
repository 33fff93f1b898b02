"""Runs a circuit with Numba, which vectorises it and uses all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import pairwise
from math import ceil, prod
from typing import NamedTuple

import numba
import numpy as np

from dtengine.grid.randomness import Words
from dtengine.grid.stepping.circuit import Circuit
from dtengine.grid.stepping.gates import Input
from dtengine.grid.stepping.numpy_stepper import NumpyStepper, define_step

STRIDE = 64  # generations that a strip runs before it is joined to the others
STRIP_COLUMNS = 1024


class _Edges(NamedTuple):
    rows: int
    wrap_rows: bool
    wrap_columns: bool


class NumbaStepper(NumpyStepper):
    def __init__(self, circuit: Circuit, threads: int) -> None:
        def read(source: Input) -> str:
            return f"row{source.plane}_{source.down + 1}[i + {source.right + 1}]"

        # The compiler vectorises the loop only if it can see that no index is negative.
        body = [
            *(
                f"row{plane}_{row} = old[{plane}, start - 1 + {row - 1} * pitch :]"
                for plane in range(circuit.depth)
                for row in range(3)
            ),
            *(f"out{n} = new[{n}, start:]" for n in range(len(circuit.outputs))),
            "for i in range(stop - start):",
            *(f"    {line}" for line in circuit.lines(read, lambda output: f"out{output}[i]")),
        ]
        self._step, self._run = _compiled(tuple(body))
        self.threads = threads

    def run(self, planes: Words, rows: int, wrap: bool, generations: int) -> Words:
        pair = planes, np.empty_like(planes)
        if planes.shape[2] > 1 or planes.shape[3] - 2 < STRIP_COLUMNS:
            return self._run_whole(pair, _Edges(rows, wrap, wrap), generations)
        return self._in_strips(*pair, _Edges(rows, wrap, False), generations)

    def _run_whole(self, pair: tuple[Words, Words], edges: _Edges, generations: int) -> Words:
        old, new = (planes.reshape(len(planes), -1) for planes in pair)
        self._run(old, new, *pair[0].shape[2:], edges, generations)
        return pair[generations % 2]

    def _in_strips(self, old: Words, new: Words, edges: _Edges, generations: int) -> Words:
        """Cuts the grid into strips of columns, and runs the strips in parallel."""
        columns, threads = old.shape[3] - 2, min(self.threads, old.shape[3] // (4 * STRIDE))
        strips = ceil(columns / (STRIP_COLUMNS * threads)) * threads
        cuts = list(pairwise(columns * n // strips for n in range(strips + 1)))
        # New memory is slow on first use, so each thread reuses two buffers.
        size = old[..., 0].size * (columns // strips + 2 * STRIDE + 3)
        buffers = np.empty((threads, 2, size), np.uint64)

        def work(old: Words, new: Words, stride: int, thread: int) -> None:
            for cut in cuts[thread::threads]:
                self._strip(old, new, edges, stride, cut, buffers[thread])

        with ThreadPoolExecutor(threads) as pool:
            for done in range(0, generations, STRIDE):
                stride = min(STRIDE, generations - done)
                list(pool.map(partial(work, old, new, stride), range(threads)))
                old, new = new, old
        return old

    def _strip(
        self, old: Words, new: Words, edges: _Edges, stride: int, cut: tuple[int, int], pair: Words
    ) -> None:
        """Errors at the sides spread one column a generation, so they stay in the margins."""
        (left, right), columns = cut, old.shape[3] - 2
        start, stop = left - stride, right + stride
        if not edges.wrap_rows:
            start, stop = max(start, 0), min(stop, columns)
        shape = (*old.shape[:3], stop - start + 2)
        strip, spare = (words[: prod(shape)].reshape(shape) for words in pair)
        old.take(np.arange(start - 1, stop + 1) % columns + 1, axis=3, out=strip, mode="clip")
        strip = self._run_whole((strip, spare), edges, stride)
        new[..., left + 1 : right + 1] = strip[..., left - start + 1 : right - start + 1]


@cache
def _compiled(body: tuple[str, ...]) -> tuple[Callable[..., None], Callable[..., None]]:
    step = numba.njit(define_step(body), nogil=True)

    def run(old: Words, new: Words, grids: int, width: int, edges: _Edges, steps: int) -> None:
        pitch = grids * width
        for _generation in range(steps):
            for plane in range(len(old)):
                _fill_sides(old[plane], width, edges.wrap_columns)
                _fill_ends(old[plane], pitch, edges.rows, edges.wrap_rows)
            step(old, new, pitch + 1, old.shape[1] - pitch - 1, pitch)
            old, new = new, old

    return step, numba.njit(run, nogil=True)


# These two repeat `bit_planes.fill_halo` with loops, which Numba compiles much faster than slices.


def _sides(plane: Words, width: int, wrap: bool) -> None:
    for left in range(0, len(plane), width):
        plane[left] = plane[left + width - 2] if wrap else np.uint64(0)
        plane[left + width - 1] = plane[left + 1] if wrap else np.uint64(0)


def _ends(plane: Words, pitch: int, rows: int, wrap: bool) -> None:
    height, one = len(plane) // pitch - 2, np.uint64(1)
    band, last = np.uint64((rows - 1) // height), (rows - 1) % height
    first_words, last_words = plane[pitch:], plane[height * pitch :]
    last_row, below = plane[(last + 1) * pitch :], plane[(last + 2) * pitch :]
    under = last_words[pitch:]
    wrap_bit = np.uint64(wrap)
    for i in range(pitch):
        plane[i] = last_words[i] << one | last_row[i] >> band & wrap_bit
    for i in range(pitch):
        under[i] = first_words[i] >> one
    for i in range(pitch):
        below[i] = below[i] & ~(one << band) | (first_words[i] & wrap_bit) << band


_fill_sides, _fill_ends = numba.njit(_sides), numba.njit(_ends)
