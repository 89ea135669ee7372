"""The load benchmark: `python -m sprouts_scan.service.benchmark`."""
