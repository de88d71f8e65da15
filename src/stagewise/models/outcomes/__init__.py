"""One model on several outcomes."""
