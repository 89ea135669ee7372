"""What is known of a game: its drawings, the rulings on them, and its history."""
