"""Conditions and groups compared: crossovers, condition by stage, and independent groups."""
