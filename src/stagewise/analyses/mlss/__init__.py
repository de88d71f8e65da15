"""`kind: mlss`. The maximal lactate steady state, bracketed by constant-load bouts."""
