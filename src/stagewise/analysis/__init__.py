"""Tables in, frozen and unrounded results out. No I/O, no prose, no plotting."""
