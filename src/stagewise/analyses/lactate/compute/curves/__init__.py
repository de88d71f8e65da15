"""The curves fitted to a test, and the intervals drawn from them."""
