"""`kind: logistic`. Logistic regression of a two-valued outcome."""
