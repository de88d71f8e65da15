"""What the statistical kinds share: how one is run, worded, made anonymous and redone in R."""
