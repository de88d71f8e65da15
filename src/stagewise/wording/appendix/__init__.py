"""Words that only the appendix has."""
