"""High Card, the worked example of docs/new-game.md. Only these tests register it."""
