"""What a tournament does by itself: it starts, follows each round with the next, and ends on time."""
