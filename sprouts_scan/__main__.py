"""Lets `python -m sprouts_scan` stand in for the `sprouts-scan` command."""

import sys

from sprouts_scan.cli.main import main

sys.exit(main())
