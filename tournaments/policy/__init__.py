"""What is allowed: who may see, manage or enter a tournament, and which settings are valid. Nothing here writes."""
