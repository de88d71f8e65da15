"""The appendix of a paper."""
