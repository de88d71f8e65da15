"""A folder for each kind of analysis."""
