"""The threshold methods, and the choice of LT1 and LT2 among them."""
