"""The trained network and the recipe that makes it."""
