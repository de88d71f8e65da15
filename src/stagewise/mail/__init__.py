"""Approving the athletes' reports, and mailing each of them once."""
