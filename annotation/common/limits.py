"""Sizes past which input is refused. docs/formats.md states them."""

MEGABYTE = 1024 * 1024

UPLOAD_BYTES = 200 * MEGABYTE
UNPACKED_BYTES = 1024 * MEGABYTE
SAVE_BYTES = MEGABYTE
SEGMENT_CHARACTERS = 20_000
NAME_CHARACTERS = 200
NESTING_DEPTH = 100
# A small file can hold a great many empty rows or cells, and each takes memory.
ROWS = 2_000_000
CELLS = 25_000_000
FILES = 10_000
