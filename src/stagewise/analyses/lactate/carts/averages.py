"""Means over a recording's seconds, so that quick breaths count no more than slow ones."""

import numpy as np

from stagewise.analyses.lactate.carts.recording import Recording
from stagewise.data.table import Floats

PEAK_SECONDS = 30
AVERAGED = ("vo2", "vco2", "ventilation", "heart_rate")
# Longer than this without a value, the mask or the strap was off.
_GAP_SECONDS = 30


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


def peak_vo2(recording: Recording) -> float | None:
    vo2 = by_second(recording, "vo2")
    means = np.convolve(vo2, np.full(PEAK_SECONDS, 1 / PEAK_SECONDS), "valid")
    return float(np.nanmax(means)) if len(vo2) >= PEAK_SECONDS and np.any(means > 0) else None
