"""`kind: polynomial`. Polynomial regression on continuous predictors."""
