"""The robust curve: the model of the true curve that is also behind every interval.

With the load t scaled to run from 0 to 1,

    lactate = level + tilt·t + height·rise(t; rate) + departure(t) + noise·error.

The departure, a row of smooth bumps, lets the truth have another shape than the exponential.
`error` is the stated sample error, and `noise` says how far this test's samples exceed it. Given
rate, noise and the departure's size, everything else is normal and linear, so those three are
summed over a grid and no sampler is needed. The priors were chosen on half of the athletes in the
two reference sets; docs/validation.md reports on the other half.
"""

import math
from dataclasses import dataclass

import numpy as np

from stagewise.analysis.lactate import draws
from stagewise.data.table import Floats
from stagewise.spec.lactate import SampleError

# Means and SDs, in mmol/L.
LEVEL = 1.0, 1.0
TILT = 0.0, 0.4
HEIGHT = 6.0, 6.0

RATES = np.geomspace(0.7, 16, 28)
RATE_PRIOR = -0.5 * (np.log(RATES / 4.5) / 0.6) ** 2

# The departure's SD is its size times (DEPARTURE_OFFSET + the lactate there).
DEPARTURE_OFFSET = 0.0
BUMPS = np.linspace(0, 1, 9)
BUMP_WIDTH = 0.125
_SIZES = {0.03: 0.6, 0.08: 0.3, 0.2: 0.1}
_NOISES = {0.5: 0.15, 0.75: 0.3, 1.0: 0.35, 1.4: 0.15, 2.2: 0.05}
SIZE = np.repeat(list(_SIZES), len(_NOISES))
NOISE = np.tile(list(_NOISES), len(_SIZES))
SCALE_PRIOR = np.log(np.outer(list(_SIZES.values()), list(_NOISES.values())).ravel())


def sample_sd(lactate: Floats, error: SampleError) -> Floats:
    return np.hypot(error.absolute, error.relative * lactate)


def _rises(t: Floats) -> Floats:
    """From 0 at the first stage to 1 at the last, a row for each rate."""
    return np.expm1(RATES[:, None] * t) / np.expm1(RATES)[:, None]


def _terms(t: Floats) -> Floats:
    """Level, tilt and bumps, a row for each."""
    bumps = np.exp(-0.5 * ((t - BUMPS[:, None]) / BUMP_WIDTH) ** 2)
    return np.concatenate([np.ones((1, len(t))), t[None], bumps])


@dataclass(frozen=True)
class Model:
    """Arrays run over scale (a pair of noise and departure size), then rate."""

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
        cells = np.searchsorted(self.probability.cumsum(), draws.shares())
        scale, rate = np.divmod(cells, len(RATES))
        normals = draws.normals("curve", 1 + self.term_sd.shape[1])
        height = (self.height[scale, rate] + self.height_sd[scale, rate] * normals[:, 0])[:, None]
        weights = self.term_sd[scale] * normals[:, 1:]
        errors = NOISE[scale, None] * self.sd * draws.normals("stages", len(self.t))
        left = self.y - height * _rises(self.t)[rate] - weights @ _terms(self.t) - errors
        weights += np.einsum("dkn,dn->dk", self.gain[scale], left)
        weights[:, :2] += LEVEL[0], TILT[0]
        curves: Floats = weights @ _terms(t) + height * _rises(t)[rate]
        return curves


def fit_model(t: Floats, y: Floats, at_most: list[int], error: SampleError) -> Model:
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


def _condition(t: Floats, y: Floats, readings: Floats, error: SampleError) -> Model:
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
    log_weight = SCALE_PRIOR[:, None] + RATE_PRIOR - deviance / 2
    weight = np.exp(log_weight - log_weight.max())
    probability = weight / weight.sum()

    gain = spread @ inverse
    heights = probability * height
    left = probability.sum(axis=1)[:, None] * y - heights @ rises
    mean_terms = np.einsum("skn,sn->k", gain, left)
    mean_terms[:2] += LEVEL[0], TILT[0]
    return Model(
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
