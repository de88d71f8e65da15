"""What `init` writes: a spec drafted from the data, or a blank workbook."""
