"""What makes a test doubtful: its stages, whose it is, a copy, an odd date, an unread column."""
