"""Lactate thresholds, study statistics and PDF reports from a lab's own spreadsheets."""

__version__ = "0.1.0"
