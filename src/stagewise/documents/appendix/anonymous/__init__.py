"""Results as strangers may see them. The appendix is made from these copies and nothing else."""
