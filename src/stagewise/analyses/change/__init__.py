"""`kind: change`. Change between two times, within and between groups."""
