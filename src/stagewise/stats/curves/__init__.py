"""Curves in a numeric predictor, as `polynomial` and a `trend` across subjects both fit them."""
