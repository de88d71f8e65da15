"""What only the whole table shows about a test: whose it is, a copy, an odd date, a column."""
