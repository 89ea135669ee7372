"""A game as files that people take away."""
