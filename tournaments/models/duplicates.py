"""The deals of a duplicate round."""

from django.db import models

from foundation.jobs.due import Timed
from games.models import Deal
from tournaments.models.rounds import Round


class RoundDeal(Timed):
    """One of a round's deals, with its par. `wake_at` is set from when it is first dealt until par is known.

    Par's moves tell of the cards, so the admin does not register it.
    """

    deal = models.OneToOneField(Deal, models.PROTECT, primary_key=True, related_name="in_round")
    round = models.ForeignKey(Round, models.CASCADE, related_name="deals")
    number = models.PositiveSmallIntegerField()  # from 1; the deals of one pool share it
    seat = models.PositiveSmallIntegerField()  # the entrant's
    par = models.JSONField(default=dict)  # [rank, score] by level
    par_moves = models.JSONField(default=dict)  # a list of [turn, action] by level

    def __str__(self) -> str:
        return f"Deal {self.number} of round {self.round_id}"
