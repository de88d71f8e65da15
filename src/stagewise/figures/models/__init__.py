"""Each model's figures."""
