"""Pictures drawn on the players' own photos."""
