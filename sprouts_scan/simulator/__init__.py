"""Simulated games and photos with exact truth, for tests, fixtures, training and benchmarks."""
