"""Figures that only the appendix has, and the form that a journal asks of all."""
