"""The screen on which a test gets its cart file, its start, and VT1 and VT2."""
