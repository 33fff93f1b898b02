"""The same circuit under Numba: vectorised, and on all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import pairwise

import numba
import numpy as np

from dtengine.grid.chance import Words
from dtengine.grid.circuit import Circuit
from dtengine.grid.gates import Tap
from dtengine.grid.stepper import Stepper, define

STRIDE = 64  # generations that a strip runs alone
STRIP_COLUMNS = 1024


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
        """Wide grids are cut into strips, and each thread takes a strip `STRIDE` generations on."""
        columns = planes.shape[3] - 2
        if planes.shape[2] > 1 or columns < STRIP_COLUMNS:
            return self._alone(planes, rows, wrap, wrap, generations)
        strips = -(-columns // (STRIP_COLUMNS * self.threads)) * self.threads
        cuts = list(pairwise(columns * n // strips for n in range(strips + 1)))
        spare = np.empty_like(planes)
        with ThreadPoolExecutor(self.threads) as pool:
            for done in range(0, generations, STRIDE):
                stride = min(STRIDE, generations - done)
                list(pool.map(partial(self._strip, planes, spare, rows, wrap, stride), cuts))
                planes, spare = spare, planes
        return planes

    def _strip(
        self, old: Words, new: Words, rows: int, wrap: bool, stride: int, cut: tuple[int, int]
    ) -> None:
        """What is wrong at a strip's sides creeps in a column a generation: margins absorb it."""
        (left, right), columns = cut, old.shape[3] - 2
        start, stop = left - stride, right + stride
        if not wrap:
            start, stop = max(start, 0), min(stop, columns)
        if start < 0 or stop > columns:
            strip = old.take(np.arange(start - 1, stop + 1) % columns + 1, axis=3)
        else:
            strip = old[..., start : stop + 2].copy()
        strip = self._alone(strip, rows, wrap, False, stride)
        new[..., left + 1 : right + 1] = strip[..., left - start + 1 : right - start + 1]

    def _alone(
        self, planes: Words, rows: int, wrap_rows: bool, wrap_columns: bool, generations: int
    ) -> Words:
        pair = planes, np.empty_like(planes)
        old, new = (each.reshape(len(planes), -1) for each in pair)
        self._run(
            old, new, planes.shape[2], planes.shape[3], rows, wrap_rows, wrap_columns, generations
        )
        return pair[generations % 2]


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
