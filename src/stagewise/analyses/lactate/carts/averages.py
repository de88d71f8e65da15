"""Means over a recording's seconds, so that quick breaths count no more than slow ones."""

import numpy as np

from stagewise.analyses.lactate.carts.recording import Recording
from stagewise.data.table import Floats

PEAK_SECONDS = 30
AVERAGED = ("vo2", "vco2", "ventilation", "heart_rate")
# Longer than this without a value, the mask or the strap was off.
_GAP_SECONDS = 30
# The usual criterion of a maximal effort, and an RER that a submaximal stage stays under.
_RER_AT_EXHAUSTION, _RER_AT_A_PEAK = 1.1, 1.0
# As a share of the peak, VO2 is under this half a minute into the recovery.
_RECOVERING = 0.9


def interval(recording: Recording) -> float:
    """The usual seconds from one row to the next."""
    return float(np.median(np.diff(recording.time)))


def by_second(recording: Recording, name: str) -> Floats:
    """A series interpolated linearly to 0, 1, 2 … s. NaN outside the recording and in its gaps."""
    known = ~np.isnan(values := recording.series[name])
    time, seconds = recording.time[known], np.arange(int(recording.time[-1]) + 1)
    found = np.interp(seconds, time, values[known], left=np.nan, right=np.nan)
    gaps = np.diff(time, prepend=time[0], append=time[-1])[np.searchsorted(time, seconds)]
    return np.where(gaps > max(_GAP_SECONDS, 2.5 * interval(recording)), np.nan, found)


def mean_between(values: Floats, start: float, end: float) -> float | None:
    """Of values by second. None unless half of the seconds have one."""
    part = values[max(round(start) + 1, 0) : max(round(end) + 1, 0)]
    known = part[~np.isnan(part)]
    return float(known.mean()) if len(known) >= max((end - start) / 2, 1) else None


def _running_means(recording: Recording, name: str) -> Floats:
    return np.convolve(by_second(recording, name), np.full(PEAK_SECONDS, 1 / PEAK_SECONDS), "valid")


def peak_vo2(recording: Recording) -> float | None:
    means, is_long = _running_means(recording, "vo2"), recording.time[-1] + 1 >= PEAK_SECONDS
    return float(np.nanmax(means)) if is_long and np.any(means > 0) else None


def reaches_the_end(recording: Recording) -> bool:
    """Whether a recording with a peak ends in exhaustion, or in the recovery from it."""
    vo2 = _running_means(recording, "vo2")
    peak, end = np.nanargmax(vo2), np.flatnonzero(vo2 > 0)[-1]
    has_fallen = bool(vo2[end] < _RECOVERING * vo2[peak])
    if "vco2" not in recording.series:
        return has_fallen
    rer = _running_means(recording, "vco2") / vo2
    return bool(rer[end] >= _RER_AT_EXHAUSTION or (has_fallen and rer[peak] >= _RER_AT_A_PEAK))
