"""Curves, thresholds, zones and history of step tests."""
