"""A game outside the program: its record, its drawings, its notation and its review."""
