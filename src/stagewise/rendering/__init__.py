"""Templates to PDF, and the jobs that workers run."""
