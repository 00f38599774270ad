"""What each player asks of the queue, and the seats that it has found them."""

from datetime import datetime
from typing import Self

from django.db import models

from accounts.models import User
from foundation.jobs.due import Timed
from games.clocks import deadlines
from games.models import Match, Seat


class Ending(models.TextChoices):
    FOUND = "found"
    LEFT = "left"
    LAPSED = "lapsed"  # it was for a live table, and the person left the site
    ABSENT = "absent"  # the player stopped playing at a table that it had found


class WishQuerySet(models.QuerySet["Wish"]):
    def standing(self, now: datetime) -> Self:
        """The wishes that are still active. One that has lapsed is left out even before the job marks it."""
        return self.filter(ending="").exclude(lapses_at__lte=now)


class Wish(Timed):
    """A player's place in one game's queue. It is kept after it ends, for its `ending` and its `recent_company`."""

    player = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    game = models.CharField(max_length=20)
    seats = models.PositiveSmallIntegerField()
    per_turn = models.PositiveIntegerField()
    options = models.JSONField()  # with the defaults filled in
    tables = models.PositiveSmallIntegerField()
    keep = models.BooleanField()
    bots_after = models.PositiveIntegerField(null=True)  # seconds
    outside_bots = models.BooleanField()

    made_at = models.DateTimeField()
    wanted = models.PositiveSmallIntegerField()  # tables still to be found
    waiting_since = models.DateTimeField()
    lapses_at = models.DateTimeField(null=True)  # only a person's wish for a live table lapses
    ending = models.CharField(max_length=8, choices=Ending, blank=True)
    missed_turns = models.PositiveIntegerField(default=0)  # in a row, at tables where the player made no move
    recent_company = models.TextField(default="[]")  # a JSON list of accounts' ids, latest last
    # The table found last, until the player has opened it.
    unseen_table = models.ForeignKey(Match, models.PROTECT, null=True, related_name="+", db_index=False)

    objects = WishQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "game"], name="one_wish_a_game")]
        indexes = [
            models.Index(fields=["wanted"], condition=models.Q(ending=""), name="standing_wishes"),
            models.Index(fields=["lapses_at"], condition=models.Q(ending=""), name="lapsing_wishes"),
        ]

    def __str__(self) -> str:
        return f"Wish of {self.player_id} for {self.game}"

    @property
    def is_live(self) -> bool:
        return self.per_turn < deadlines.SHORTEST_TURN_WITH_REST

    def ending_at(self, now: datetime) -> str:
        """Why the wish has ended by this time; empty while it is active."""
        if not self.ending and self.lapses_at and self.lapses_at <= now:
            return Ending.LAPSED
        return self.ending


class Placement(models.Model):
    """A seat that counts as one of a wish's tables. It is deleted soon after the player has finished there."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="+")
    wish = models.ForeignKey(Wish, models.CASCADE, related_name="placements")

    def __str__(self) -> str:
        return f"Seat {self.seat_id} for wish {self.wish_id}"
