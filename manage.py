#!/usr/bin/env python
"""The `ortolan` command, run from a checkout."""

from ortolan.cli import main

if __name__ == "__main__":
    main()
