"""Text files and workbooks, read into tables."""
