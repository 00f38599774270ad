"""Standing orders: what a player tells the referee to play for them. Pure, and judged from the seat's own view."""
