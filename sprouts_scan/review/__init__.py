"""Who was winning after each move of a game, and which move would have kept a win."""
