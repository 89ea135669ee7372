"""A referee for the pencil game Sprouts that works from phone photos."""
