"""Moves that the API refused."""

from django.db import models

from accounts.models import User
from foundation.ids import LENGTH


class RefusedMove(models.Model):
    """For a bot's owner. It may show the bot's cards, so the admin does not register it."""

    player = models.ForeignKey(User, models.CASCADE, related_name="+")
    match_id = models.CharField(max_length=LENGTH, blank=True)  # empty unless the bot has a seat there
    turn = models.PositiveIntegerField(null=True)
    action = models.TextField(blank=True)
    code = models.CharField(max_length=30)
    detail = models.TextField()
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Refused move {self.pk}"
