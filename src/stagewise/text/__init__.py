"""Numbers, units and findings as text in the reader's language. The one place that rounds."""
