"""Step tests as text, for each kind of reader."""
