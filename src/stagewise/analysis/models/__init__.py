"""The statistical models. Each returns the same shape: tidy tables and findings."""
