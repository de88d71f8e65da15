"""The arithmetic that kinds share: design matrices, least squares, imputation. No I/O or prose."""
