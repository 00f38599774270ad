"""What a chat channel hears of tournaments and seasons. It is all on their public pages."""
