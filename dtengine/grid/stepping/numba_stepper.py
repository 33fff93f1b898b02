"""Runs a circuit that Numba compiled, on all cores."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from math import prod

import numpy as np

from dtengine.grid.randomness import Words
from dtengine.grid.stepping.bit_planes import VECTOR_WORDS
from dtengine.grid.stepping.circuit import Circuit
from dtengine.grid.stepping.machine_code import kernel_of
from dtengine.grid.stepping.numpy_stepper import NumpyStepper

STRIDE = 64  # generations that a strip runs before it is joined to the others; an even number
STRIP_COLUMNS = 1024  # a narrower grid is run whole
SLICE_WORDS = 12_000  # few enough to stay in the cache


class NumbaStepper(NumpyStepper):
    def __init__(self, circuit: Circuit, threads: int) -> None:
        super().__init__(circuit)  # for grids that are narrower than a vector
        self._kernel, self.threads = kernel_of(circuit), threads

    def step(self, old: Words, new: Words, rows: int, wrap: bool) -> None:
        if old[0, 0].size - 2 < VECTOR_WORDS:
            super().step(old, new, rows, wrap)
        else:
            self._call(old, new, rows, wrap, 1)

    def run(self, planes: Words, rows: int, wrap: bool, generations: int) -> Words:
        if planes[0, 0].size - 2 < VECTOR_WORDS:
            return super().run(planes, rows, wrap, generations)
        if planes.shape[2] == 1 and planes.shape[3] - 2 >= STRIP_COLUMNS and generations > 8:
            self._in_strips(planes, rows, wrap, generations - generations % 2)
            if not (generations := generations % 2):
                return planes
        pair = planes, np.empty_like(planes)
        self._call(*pair, rows, wrap, generations)
        return pair[generations % 2]

    def _call(
        self, old: Words, new: Words, rows: int, wrap: bool, steps: int, is_strip: bool = False
    ) -> None:
        """Only a strip is run in slices: on other grids one side may depend on the other."""
        assert old.flags.c_contiguous and new.flags.c_contiguous
        depth, height, grids, width = old.shape
        vectors = max(SLICE_WORDS // (depth * height * VECTOR_WORDS), 8) if is_strip else 2**56
        layout = height - 2, grids, width, rows, wrap, wrap and not is_strip
        self._kernel(old.ctypes.data, new.ctypes.data, *layout, steps, vectors)

    def _in_strips(self, planes: Words, rows: int, wrap: bool, generations: int) -> None:
        """Cuts the grid into a strip of columns for each thread."""
        columns = planes.shape[3] - 2
        count = min(self.threads, columns // (4 * STRIDE))
        cuts = pairwise(columns * n // count for n in range(count + 1))
        strips = [_Strip(planes, left, right, wrap) for left, right in cuts]

        def work(strip: _Strip, steps: int) -> None:
            self._call(strip.words, strip.spare, rows, wrap, steps, is_strip=True)

        with ThreadPoolExecutor(count) as pool:
            for done in range(0, generations, STRIDE):
                steps = min(STRIDE, generations - done)
                others = [pool.submit(work, strip, steps) for strip in strips[1:]]
                work(strips[0], steps)
                for other in others:
                    other.result()
                for strip, following in pairwise(strips + strips[:wrap]):
                    strip.after[..., :STRIDE] = following.own[..., :STRIDE]
                    following.before[..., -STRIDE:] = strip.own[..., -STRIDE:]
        np.concatenate([strip.own for strip in strips], axis=3, out=planes[..., 1:-1])


class _Strip:
    """A copy of some columns, with margins `before` and `after` them.

    Errors at the sides spread one column a generation, so for a stride they stay in the margins.
    """

    def __init__(self, planes: Words, left: int, right: int, wrap: bool) -> None:
        columns, own = planes.shape[3] - 2, right - left
        before, after = 1 + STRIDE * (wrap or left > 0), 1 + STRIDE * (wrap or right < columns)
        # One margin is widened until each row is whole vectors.
        extra = -(before + own + after) % VECTOR_WORDS
        if after > 1:
            after += extra
        elif before > 1:
            before += extra
        taken = np.arange(left - before, right + after) % columns + 1
        self.words, self.spare = (_aligned((*planes.shape[:3], len(taken))) for _copy in range(2))
        planes.take(taken, axis=3, out=self.words, mode="clip")
        self.before, self.own, self.after = np.split(self.words, [before, before + own], axis=3)


def _aligned(shape: tuple[int, ...]) -> Words:
    """Word 1, the first after the halo, is at an address where vectors load and store fastest."""
    words = np.empty(prod(shape) + VECTOR_WORDS, np.uint64)
    skipped = -(words.ctypes.data // 8 + 1) % VECTOR_WORDS
    return words[skipped : skipped + prod(shape)].reshape(shape)
