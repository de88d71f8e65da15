"""A test's loads, and the grid on which its curves are drawn."""

from functools import lru_cache

import numpy as np

from stagewise.data.table import Floats

PROTOCOLS = 256
"""A lab's tests share few protocols, so what follows from the loads alone is kept for this many."""

_EVEN = np.linspace(0, 1, 81)


class Axis:
    """A test's loads, and `t`: the same scaled to run from 0 to 1, on which curves are fitted."""

    def __init__(self, x: Floats) -> None:
        self.x = x
        """Each sample's load, rising. A load stands twice if two samples were taken there."""
        self.loads = np.array(sorted(set(x.tolist())))
        self._first, self._span = float(x[0]), float(x[-1] - x[0])
        self.t = self.scaled(x)
        # No protocol puts a stage exactly on an irrational limit, where rounding would decide.
        clear = np.abs(_EVEN - self.t[:, None]).min(axis=0) > _EVEN[1] / np.pi
        self.grid = np.sort(np.concatenate([self._first + self._span * _EVEN[clear], self.loads]))
        """Even steps, and the stages themselves, where a curve may have a corner."""
        self.t_grid = self.scaled(self.grid)

    def scaled(self, load: Floats) -> Floats:
        """0 at the first stage and 1 at the last."""
        return (load - self._first) / self._span


@lru_cache(PROTOCOLS)
def axis_of(loads: tuple[float, ...]) -> Axis:
    """The shared axis for these loads, of which at least two must differ."""
    return Axis(np.array(loads))
