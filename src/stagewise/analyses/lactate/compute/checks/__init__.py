"""Whether a test's values can be believed."""
