"""The figures of step tests."""
