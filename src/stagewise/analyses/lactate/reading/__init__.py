"""Rows to step tests, with the tester's decisions on them."""
