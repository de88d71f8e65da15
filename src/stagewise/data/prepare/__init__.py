"""Filtering, deriving, joining and reshaping tables."""
