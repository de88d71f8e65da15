"""`kind: trend`. The trend of an outcome across ordered levels."""
