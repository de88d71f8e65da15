"""Files in, tables out that remember each value's file, sheet and cell."""
