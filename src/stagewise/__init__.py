"""Lactate thresholds, study statistics and PDF reports from a lab's own spreadsheets."""

__version__ = "0.2.0"

# Not lazily: a later first import of the module `build` would replace the function of that name.
from stagewise.build import build, check
from stagewise.output.record import Run
from stagewise.problems import InputError

__all__ = ["InputError", "Run", "__version__", "build", "check"]
