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
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from stagewise.analysis.lactate.curves import draws
from stagewise.data.table import Floats
from stagewise.spec.lactate import SampleError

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


def _rises(t: Floats) -> Floats:
    """From 0 at the first stage to 1 at the last, a row for each shape."""
    return _basis(np.asarray(t, float).tobytes())[0]


def _terms(t: Floats) -> Floats:
    """Level, tilt and bumps, a row for each."""
    return _basis(np.asarray(t, float).tobytes())[1]


# A test asks for the same loads several times, and a lab's tests share few protocols.
@lru_cache(maxsize=128)
def _basis(loads: bytes) -> tuple[Floats, Floats]:
    t = np.frombuffer(loads)
    rise = np.log1p(np.exp(RATE[:, None] * (np.append(t, [0, 1]) - KNEE[:, None])))
    rises = (rise[:, :-2] - rise[:, -2:-1]) / (rise[:, -1:] - rise[:, -2:-1])
    bumps = np.exp(-0.5 * ((t - BUMPS[:, None]) / BUMP_WIDTH) ** 2)
    return rises, np.concatenate([np.ones((1, len(t))), t[None], bumps])


@dataclass(frozen=True)
class RobustModel:
    """Arrays run over scale (a pair of noise and departure size), then shape (knee and rate)."""

    t: Floats
    y: Floats
    """The samples less the prior mean of level and tilt."""
    sd: Floats
    term_sd: Floats
    gain: Floats
    """Turns what the rise leaves of the samples into the terms' weights."""
    height: Floats
    height_sd: Floats
    probability: Floats
    log_evidence: float
    mean_terms: Floats
    mean_heights: Floats

    def at(self, t: Floats) -> Floats:
        return self.mean_terms @ _terms(t) + self.mean_heights @ _rises(t)

    @property
    def noise(self) -> float:
        """This test's sample error as a multiple of the stated one."""
        return math.sqrt(self.probability.sum(axis=1) @ NOISE**2)

    def draw(self, t: Floats) -> Floats:
        """Curves that may be the true one, a row for each draw.

        Each is a draw from the prior, moved by what the samples say (Matheron's rule).
        """
        cells = np.searchsorted(self.probability.cumsum(), draws.SHARES)
        scale, shape = np.divmod(cells, len(RATE))
        normals = draws.normals("curve", 1 + self.term_sd.shape[1])
        height = (self.height[scale, shape] + self.height_sd[scale, shape] * normals[:, 0])[:, None]
        weights = self.term_sd[scale] * normals[:, 1:]
        errors = NOISE[scale, None] * self.sd * draws.normals("stages", len(self.t))
        left = self.y - height * _rises(self.t)[shape] - weights @ _terms(self.t) - errors
        weights += np.einsum("dkn,dn->dk", self.gain[scale], left)
        weights[:, :2] += LEVEL[0], TILT[0]
        curves: Floats = weights @ _terms(t) + height * _rises(t)[shape]
        return curves


def fit_model(t: Floats, y: Floats, at_most: list[int], error: SampleError) -> RobustModel:
    """`at_most` lists the samples that are only upper limits."""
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
    terms, rises, sd = _terms(t), _rises(t), sample_sd(readings, error)
    y = y - LEVEL[0] - TILT[0] * t
    term_sd = np.empty((len(SIZE), len(terms)))
    term_sd[:, :2] = LEVEL[1], TILT[1]
    term_sd[:, 2:] = SIZE[:, None] * (DEPARTURE_OFFSET + np.interp(BUMPS, t, readings))
    spread = term_sd[:, :, None] ** 2 * terms
    covariance = terms.T @ spread + NOISE[:, None, None] ** 2 * np.diag(sd**2)
    inverse = np.linalg.inv(covariance)

    # The rise's height by generalised least squares, with its prior as one more observation.
    weighted = rises @ inverse
    precision = (weighted * rises).sum(axis=2) + HEIGHT[1] ** -2
    height = (weighted @ y + HEIGHT[0] / HEIGHT[1] ** 2) / precision
    misfit = inverse @ y @ y + np.linalg.slogdet(covariance)[1]
    deviance = misfit[:, None] - precision * height**2 + np.log(precision)
    log_weight = LOG_PRIOR - deviance / 2
    weight = np.exp(log_weight - log_weight.max())
    probability = weight / weight.sum()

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
        height_sd=precision**-0.5,
        probability=probability,
        log_evidence=float(log_weight.max() + np.log(weight.sum())),
        mean_terms=mean_terms,
        mean_heights=heights.sum(axis=0),
    )
