"""The rules of Sprouts. Knows no pixels."""
