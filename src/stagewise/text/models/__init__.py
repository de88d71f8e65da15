"""Wording that the statistical kinds share."""
