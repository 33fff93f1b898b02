"""The same circuit under Numba: vectorised, and on all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import pairwise
from math import prod
from typing import NamedTuple

import numba
import numpy as np

from dtengine.grid.randomness import Words
from dtengine.grid.stepping.circuit import Circuit
from dtengine.grid.stepping.gates import Tap
from dtengine.grid.stepping.numpy_stepper import Stepper, define

STRIDE = 64  # generations that a strip runs alone
STRIP_COLUMNS = 1024


class _Edges(NamedTuple):
    rows: int
    wrap_rows: bool
    wrap_columns: bool


class FastStepper(Stepper):
    def __init__(self, circuit: Circuit) -> None:
        def read(tap: Tap) -> str:
            return f"row{tap.plane}_{tap.down + 1}[i + {tap.right + 1}]"

        # Indices that are plainly not negative let the compiler vectorise the loop.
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
        self.threads: int = numba.config.NUMBA_NUM_THREADS

    def run(self, planes: Words, rows: int, wrap: bool, generations: int) -> Words:
        pair = planes, np.empty_like(planes)
        if planes.shape[2] > 1 or planes.shape[3] - 2 < STRIP_COLUMNS:
            return self._alone(pair, _Edges(rows, wrap, wrap), generations)
        return self._in_strips(*pair, _Edges(rows, wrap, False), generations)

    def _alone(self, pair: tuple[Words, Words], edges: _Edges, generations: int) -> Words:
        old, new = (planes.reshape(len(planes), -1) for planes in pair)
        self._run(old, new, *pair[0].shape[2:], *edges, generations)
        return pair[generations % 2]

    def _in_strips(self, old: Words, new: Words, edges: _Edges, generations: int) -> Words:
        """Each thread takes its strips `STRIDE` generations on, and only then do they meet."""
        columns, threads = old.shape[3] - 2, min(self.threads, old.shape[3] // (4 * STRIDE))
        strips = -(-columns // (STRIP_COLUMNS * threads)) * threads
        cuts = list(pairwise(columns * n // strips for n in range(strips + 1)))
        # Fresh memory is slow to touch, so each thread keeps its own.
        room = old[..., 0].size * (columns // strips + 2 * STRIDE + 3)
        benches = np.empty((threads, 2, room), np.uint64)

        def work(old: Words, new: Words, stride: int, thread: int) -> None:
            for cut in cuts[thread::threads]:
                self._strip(old, new, edges, stride, cut, benches[thread])

        with ThreadPoolExecutor(threads) as pool:
            for done in range(0, generations, STRIDE):
                stride = min(STRIDE, generations - done)
                list(pool.map(partial(work, old, new, stride), range(threads)))
                old, new = new, old
        return old

    def _strip(
        self, old: Words, new: Words, edges: _Edges, stride: int, cut: tuple[int, int], bench: Words
    ) -> None:
        """What is wrong at a strip's sides creeps in a column a generation: margins absorb it."""
        (left, right), columns = cut, old.shape[3] - 2
        start, stop = left - stride, right + stride
        if not edges.wrap_rows:
            start, stop = max(start, 0), min(stop, columns)
        shape = (*old.shape[:3], stop - start + 2)
        strip, spare = (words[: prod(shape)].reshape(shape) for words in bench)
        old.take(np.arange(start - 1, stop + 1) % columns + 1, axis=3, out=strip, mode="clip")
        strip = self._alone((strip, spare), edges, stride)
        new[..., left + 1 : right + 1] = strip[..., left - start + 1 : right - start + 1]


@cache
def _compiled(body: tuple[str, ...]) -> tuple[Callable[..., None], Callable[..., None]]:
    step = numba.njit(define("def step(old, new, start, stop, pitch):", body), nogil=True)

    def run(
        old: Words,
        new: Words,
        grids: int,
        width: int,
        rows: int,
        wrap_rows: bool,
        wrap_columns: bool,
        generations: int,
    ) -> None:
        pitch = grids * width
        for _generation in range(generations):
            for plane in range(len(old)):
                _fill_sides(old[plane], width, wrap_columns)
                _fill_ends(old[plane], pitch, rows, wrap_rows)
            step(old, new, pitch + 1, old.shape[1] - pitch - 1, pitch)
            old, new = new, old

    return step, numba.njit(run, nogil=True)


# These two are `planes.fill_halo` as loops, which Numba compiles far sooner than slices.


def _sides(plane: Words, width: int, wrap: bool) -> None:
    for left in range(0, len(plane), width):
        plane[left] = plane[left + width - 2] if wrap else np.uint64(0)
        plane[left + width - 1] = plane[left + 1] if wrap else np.uint64(0)


def _ends(plane: Words, pitch: int, rows: int, wrap: bool) -> None:
    height, one = len(plane) // pitch - 2, np.uint64(1)
    band, last = np.uint64((rows - 1) // height), (rows - 1) % height
    first_words, last_words = plane[pitch:], plane[height * pitch :]
    under, last_row, below = (
        last_words[pitch:],
        plane[(last + 1) * pitch :],
        plane[(last + 2) * pitch :],
    )
    seen = np.uint64(wrap)
    for i in range(pitch):
        plane[i] = last_words[i] << one | last_row[i] >> band & seen
    for i in range(pitch):
        under[i] = first_words[i] >> one
    for i in range(pitch):
        below[i] = below[i] & ~(one << band) | (first_words[i] & seen) << band


_fill_sides, _fill_ends = numba.njit(_sides), numba.njit(_ends)
