"""The most that is read. Each is far above real use, and keeps a wrong file from hanging a run."""

MEGABYTE = 1_000_000
FILE_BYTES = 100 * MEGABYTE
UNPACKED_BYTES = 150 * MEGABYTE
CELLS = 10_000_000
SAMPLES_PER_TEST = 200
