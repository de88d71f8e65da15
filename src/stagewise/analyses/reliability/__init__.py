"""`kind: reliability`. Agreement between repeated trials."""
