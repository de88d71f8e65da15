"""Typing a test while it runs."""
