"""The little that an athlete's report needs of every earlier test, however many there are."""

import datetime
from collections.abc import Mapping
from typing import NamedTuple

from stagewise.analyses.lactate.compute.results import TestResult


class Anchor(NamedTuple):
    intensity: float | None
    low: float | None
    high: float | None


class Reading(NamedTuple):
    role: str
    intensity: float | None
    lactate: float | None
    at_most: bool
    measures: Mapping[str, float]
    minutes_after: float | None
    excluded: bool


class Outline(NamedTuple):
    name: str
    date: datetime.date | None
    anchors: Mapping[str, Anchor]
    readings: tuple[Reading, ...]


def outline(result: TestResult, name: str) -> Outline:
    anchors = {key: Anchor(t.intensity, t.low, t.high) for key, t in result.anchors.items()}
    readings = tuple(
        Reading(
            s.role, s.intensity, s.lactate, s.at_most, s.measures, s.minutes_after, bool(s.excluded)
        )
        for s in result.test.samples
    )
    return Outline(name, result.test.date, anchors, readings)
