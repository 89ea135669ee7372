"""Settles what players argue about: whether two dots can be joined, and whether a curve would be legal."""
