"""The fixed numbers that stand in for chance. Every test uses the same ones."""

from functools import cache

import numpy as np

from stagewise.data.table import Floats

DRAWS = 480
MOST_SAMPLES = 50
_COLUMNS = {"curve": 16, "rest": 1, "stages": MOST_SAMPLES, "recovery": MOST_SAMPLES}
SHARES = (np.arange(DRAWS) + 0.5) / DRAWS


@cache
def _normals() -> dict[str, Floats]:
    # NumPy promises that RandomState's stream never changes, but not Generator's.
    raw = np.random.RandomState(0).standard_normal((DRAWS // 2, sum(_COLUMNS.values())))
    # Mirrored and decorrelated, the draws have exactly the normal's mean and covariance.
    root = np.linalg.cholesky(raw.T @ raw / len(raw))
    half = np.linalg.solve(root, raw.T).T
    edges = np.cumsum(list(_COLUMNS.values()))[:-1]
    return dict(zip(_COLUMNS, np.split(np.vstack([half, -half]), edges, axis=1), strict=True))


def normals(use: str, columns: int) -> Floats:
    """Standard normal values, a row for each draw. Different uses are independent."""
    return _normals()[use][:, :columns]
