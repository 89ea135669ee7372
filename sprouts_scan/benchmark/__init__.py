"""Measures accuracy and speed on freshly simulated games. Not on the path of any ruling."""
