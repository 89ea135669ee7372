"""Events: the matches and the scanned piles of one afternoon, and their results."""
