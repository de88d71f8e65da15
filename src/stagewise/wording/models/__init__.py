"""Each model's result as sentences and formatted tables."""
