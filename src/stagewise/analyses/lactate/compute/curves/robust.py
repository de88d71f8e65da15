"""The robust curve: the model of the true curve that is also behind every interval.

With the load t scaled to run from 0 to 1,

    lactate = level + tilt·t + height·rise(t) + departure(t) + noise·error.

The rise is log(1 + exp(rate·(t - knee))): exponential before the knee and straight after it.
The departure, a row of smooth bumps, lets the truth have yet another shape. `error` is the stated
sample error, and `noise` is this test's multiple of it. Given the rise's shape, the noise and the
departure's size, everything else is normal and linear, so those are summed over a grid and no
sampler is needed. The priors were tuned on half of the athletes in the two reference sets;
docs/validation.md reports on the other half.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from stagewise.analyses.lactate.compute.curves import draws
from stagewise.analyses.lactate.compute.curves.axis import PROTOCOLS
from stagewise.analyses.lactate.settings import SampleError
from stagewise.data.table import Floats

# Means and SDs, in mmol/L.
LEVEL = 1.0, 1.2
TILT = -0.3, 0.55
HEIGHT = 6.0, 6.0

# The departure's SD is its size times (DEPARTURE_OFFSET + the lactate there).
DEPARTURE_OFFSET = 2.5
BUMPS = np.linspace(0, 1, 9)
BUMP_WIDTH = 0.13

# Values and their prior probabilities. A knee of 3 lies so far out that the rise is exponential.
_KNEES = {0.4: 0.06, 0.5: 0.06, 0.6: 0.06, 0.7: 0.06, 0.85: 0.06, 3.0: 0.7}
_SIZES = {0.015: 0.6, 0.05: 0.28, 0.13: 0.12}
_NOISES = {0.4: 0.2, 0.65: 0.25, 1.0: 0.37, 1.4: 0.14, 2.2: 0.04}
_RATES = dict.fromkeys(np.geomspace(1, 24, 16).tolist(), 1.0)


def _pairs(first: dict[float, float], second: dict[float, float]) -> Floats:
    """Three rows: the two values of every pair, and its probability."""
    return np.array([(a, b, p * q) for a, p in first.items() for b, q in second.items()]).T


def _log_normal(values: Floats, median: float, sd: float) -> Floats:
    return np.exp(-0.5 * (np.log(values / median) / sd) ** 2) / sd


SIZE, NOISE, _SCALE_PRIOR = _pairs(_SIZES, _NOISES)
KNEE, RATE, _KNEE_PRIOR = _pairs(_KNEES, _RATES)
# A rise that straightens has usually turned more sharply, and sometimes very sharply.
_RATE_PRIOR = np.where(
    KNEE > 1,
    _log_normal(RATE, 3, 0.4),
    0.65 * _log_normal(RATE, 5.5, 0.35) + 0.35 * _log_normal(RATE, 16, 0.4),
)
LOG_PRIOR = np.log(np.outer(_SCALE_PRIOR, _KNEE_PRIOR * _RATE_PRIOR))


def sample_sd(lactate: Floats, error: SampleError) -> Floats:
    return np.hypot(error.absolute, error.relative * lactate)


def _softplus(t: Floats | float) -> Floats:
    rise: Floats = np.log1p(np.exp(RATE * (t - KNEE)))
    return rise


_RISE_START, _RISE_SPAN = _softplus(0), _softplus(1) - _softplus(0)


def _rises(t: Floats | float) -> Floats:
    """From 0 at the first stage to 1 at the last, for each shape."""
    return (_softplus(t) - _RISE_START) / _RISE_SPAN


def _bumps(t: Floats | float) -> Floats:
    return np.exp((t - BUMPS) ** 2 * (-0.5 / BUMP_WIDTH**2))


def basis(t: Floats) -> tuple[Floats, Floats]:
    """The terms (level, tilt and bumps) and the rises, each a row with a column for each load."""
    return _basis(t.tobytes())


@lru_cache(PROTOCOLS)
def _basis(loads: bytes) -> tuple[Floats, Floats]:
    t = np.frombuffer(loads)[:, None]
    return np.hstack([np.ones_like(t), t, _bumps(t)]).T, _rises(t).T


@dataclass(frozen=True)
class RobustModel:
    """The fitted model. Arrays run over scale (noise, departure size), then shape (knee, rate)."""

    t: Floats
    y: Floats
    """The samples less the prior mean of level and tilt."""
    sd: Floats
    term_sd: Floats
    gain: Floats
    """Turns what the rise leaves of the samples into the terms' weights."""
    height: Floats
    height_precision: Floats
    probability: Floats
    log_evidence: float
    mean_terms: Floats
    mean_heights: Floats

    def at(self, t: Any) -> Any:
        """The mean curve, at an array of loads or at one."""
        if isinstance(t, float):
            level, tilt = self.mean_terms[:2].tolist()
            departure = _bumps(t).dot(self.mean_terms[2:])
            return level + tilt * t + departure + _rises(t).dot(self.mean_heights)
        terms, rises = basis(t)
        return self.mean_terms @ terms + self.mean_heights @ rises

    @property
    def noise(self) -> float:
        """This test's sample error as a multiple of the stated one."""
        return math.sqrt(self.probability.sum(axis=1) @ NOISE**2)

    def noise_evidence(self, noises: Iterable[float]) -> tuple[float, ...]:
        """The log likelihood of some of `NOISE`'s values, up to a constant."""
        by_scale = self.probability.sum(axis=1)
        return tuple(math.log(by_scale[n == NOISE].sum() / _NOISES[n] + 1e-300) for n in noises)

    def draw(self, t: Floats) -> Floats:
        """Curves that may be the true one, a row for each draw.

        Each is a draw from the prior, moved by what the samples say (Matheron's rule).
        """
        cells = np.searchsorted(self.probability.cumsum(), draws.SHARES)
        scale, shape = np.divmod(cells, len(RATE))
        normals = draws.normals("curve", 1 + self.term_sd.shape[1])
        height = self.height.take(cells) + normals[:, 0] / self.height_precision.take(cells) ** 0.5
        weights = self.term_sd[scale] * normals[:, 1:]
        errors = NOISE[scale, None] * self.sd * draws.normals("stages", len(self.t))
        terms, rises = basis(self.t)
        left = self.y - height[:, None] * rises[shape] - weights @ terms - errors
        weights += np.einsum("dkn,dn->dk", self.gain[scale], left)
        weights[:, :2] += LEVEL[0], TILT[0]
        # Stored load by load, as a `Curve` searches it.
        terms, rises = basis(t)
        curves: Floats = rises.T.take(shape, axis=1) * height + terms.T @ weights.T
        return curves.T


def fit_model(t: Floats, y: Floats, at_most: list[int], error: SampleError) -> RobustModel:
    """Fits the robust curve. `at_most` lists the samples that are only upper limits."""
    model = _condition(t, y, y, error)
    # Two rounds of expectation-maximisation. More would only drift on along a flat likelihood.
    for _ in range(2 if at_most else 0):
        fitted, filled = model.at(t), y.copy()
        for i in at_most:
            filled[i] = _mean_below(y[i], fitted[i], model.noise * model.sd[i])
        model = _condition(t, filled, y, error)
    return model


def _mean_below(limit: float, mean: float, sd: float) -> float:
    z = (limit - mean) / sd
    if z < -6:
        return limit
    return mean - sd * math.sqrt(2 / math.pi) * math.exp(-z * z / 2) / math.erfc(-z / math.sqrt(2))


def _condition(t: Floats, y: Floats, readings: Floats, error: SampleError) -> RobustModel:
    (terms, rises), sd = basis(t), sample_sd(readings, error)
    y = y - LEVEL[0] - TILT[0] * t
    term_sd = np.empty((len(SIZE), len(terms)))
    term_sd[:, :2] = LEVEL[1], TILT[1]
    term_sd[:, 2:] = SIZE[:, None] * (DEPARTURE_OFFSET + np.interp(BUMPS, t, readings))
    spread = term_sd[:, :, None] ** 2 * terms
    covariance = terms.T @ spread + NOISE[:, None, None] ** 2 * np.diag(sd**2)
    inverse = np.linalg.inv(covariance)

    # The rise's height by generalised least squares, with its prior as one more observation.
    weighted = inverse @ y
    products = (rises.T[:, None] * rises.T).reshape(-1, len(rises))
    precision = inverse.reshape(len(SIZE), -1) @ products + HEIGHT[1] ** -2
    pull = weighted @ rises.T + HEIGHT[0] / HEIGHT[1] ** 2
    height = pull / precision
    misfit = weighted @ y + np.linalg.slogdet(covariance)[1]
    log_weight = LOG_PRIOR + (pull * height - misfit[:, None]) / 2
    most = log_weight.max()
    weight = np.exp(log_weight - most) / np.sqrt(precision)
    total = weight.sum()
    probability = weight / total

    gain = spread @ inverse
    heights = probability * height
    left = probability.sum(axis=1)[:, None] * y - heights @ rises
    mean_terms = np.einsum("skn,sn->k", gain, left)
    mean_terms[:2] += LEVEL[0], TILT[0]
    return RobustModel(
        t=t,
        y=y,
        sd=sd,
        term_sd=term_sd,
        gain=gain,
        height=height,
        height_precision=precision,
        probability=probability,
        log_evidence=float(most) + math.log(total),
        mean_terms=mean_terms,
        mean_heights=heights.sum(axis=0),
    )
