"""The documents that show step tests: an athlete's pages, the review and the coach's sheet."""
