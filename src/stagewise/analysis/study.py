"""Runs a spec's analyses in the order in which they need each other."""

from collections.abc import Mapping
from dataclasses import dataclass

from stagewise.analysis.result import Result
from stagewise.problems import Problem
from stagewise.spec.lactate import LactateSettings
from stagewise.spec.models import ModelSettings
from stagewise.spec.study import Spec


@dataclass(frozen=True)
class Study:
    spec: Spec
    results: Mapping[str, Result[LactateSettings | ModelSettings]]
    unreadable: tuple[Problem, ...]
    """Why files of a folder were left out. Each problem's place names its file."""
