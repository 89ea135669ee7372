"""Lets `python -m sprouts_scan` stand in for the `sprouts-scan` command."""

import sys

from sprouts_scan.cli.main import main

# The service's search processes import this file too.
if __name__ == "__main__":
    sys.exit(main())
