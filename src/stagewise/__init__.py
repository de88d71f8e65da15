"""Lactate thresholds, study statistics and PDF reports from a lab's own spreadsheets."""

# Not lazily: a later first import of the module `build` would replace the function of that name.
from stagewise.build import build, check
from stagewise.output.record import Run
from stagewise.problems import InputError
from stagewise.version import __version__

__all__ = ["InputError", "Run", "__version__", "build", "check"]
