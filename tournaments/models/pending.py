"""A large round takes many transactions. This is what is left to do; see tournaments.director.large_rounds."""

from django.db import models

from foundation.ids import new_id
from tournaments.models.events import Tournament


class PendingRound(models.Model):
    tournament = models.OneToOneField(Tournament, models.CASCADE, primary_key=True, related_name="+")
    must_draw = models.BooleanField(default=False)  # in place of the draft, if there is one
    must_publish = models.BooleanField(default=False)
    held_up = models.BooleanField(default=False)  # by an organiser, so its limit is not cut

    # Once the round has started:
    dealt_at = models.DateTimeField(null=True)  # every table's time bank counts from this; an outage moves it
    last_table = models.BigIntegerField(default=0)  # the id of the last that has its matches
    shuffle = models.CharField(max_length=32, default=new_id)  # decides which tables share a duplicate deal

    def __str__(self) -> str:
        return f"Pending round of {self.tournament_id}"
