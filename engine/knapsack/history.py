"""A record of a run that stays the same size, however long the run."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


class EvenHistory:
    """Rows at steps 0, s, 2s and so on. When it is full, every other row goes and s doubles."""

    def __init__(self, most: int, first_row: ArrayLike) -> None:
        self._rows = np.repeat(np.asarray(first_row)[None], most, axis=0)
        self._used = self.stride = 1

    @property
    def next_step(self) -> int:
        return self._used * self.stride

    @property
    def rows(self) -> NDArray[Any]:
        """These are never written again."""
        return self._rows[: self._used]

    def add(self, row: ArrayLike) -> None:
        if self._used == len(self._rows):
            self._rows = np.concatenate([self._rows[::2]] * 2)
            self._used, self.stride = self._used // 2, self.stride * 2
        self._rows[self._used] = row
        self._used += 1
