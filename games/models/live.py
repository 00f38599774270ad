"""The secret side of a match in play. The admin registers none of this, and it is deleted when the match ends.

Every move rewrites these rows, so they are narrow, JSON is kept as text, times are Unix seconds, and foreign keys
go unchecked. Lock a LiveMatch before its LiveSeats, and several of either in the order of their keys.
"""

from typing import Any, ClassVar

from django.db import models

from accounts.models import Kind, User
from games.models.matches import Match


class WithoutSecrets(models.Manager["LiveMatch"]):
    def get_queryset(self) -> models.QuerySet["LiveMatch"]:
        return super().get_queryset().defer("seed", "state")


UNCHECKED: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False}


class LiveMatch(models.Model):
    match = models.OneToOneField(Match, primary_key=True, related_name="live", **UNCHECKED)
    seed = models.CharField(max_length=64)
    state = models.TextField(default="")  # a cache
    view = models.TextField(default="{}")  # the spectators'
    version = models.IntegerField(default=0)  # rises with whatever a board would show
    turn = models.IntegerField(default=0)
    round = models.IntegerField(default=0)
    to_move = models.TextField(default="[]")
    movers = models.SmallIntegerField(default=0)  # how many seats this turn began with
    deadline = models.FloatField(null=True)
    ends_at = models.FloatField(null=True)
    paused_at = models.FloatField(null=True)
    wake_at = models.FloatField(null=True, db_index=True)
    failures = models.SmallIntegerField(default=0)
    retry_at = models.FloatField(default=0)

    objects: ClassVar[WithoutSecrets] = WithoutSecrets()

    class Meta:
        indexes = [models.Index(fields=["failures"], condition=models.Q(failures__gt=0), name="failing_matches")]

    def __str__(self) -> str:
        return f"Play of {self.match_id}"


AWAITED = models.Q(turn__isnull=False, action__isnull=True, left_at__isnull=True)


class LiveSeat(models.Model):
    id = models.BigIntegerField(primary_key=True)  # its Seat's
    match = models.ForeignKey(Match, related_name="+", db_index=False, **UNCHECKED)
    number = models.SmallIntegerField()
    player = models.ForeignKey(User, related_name="+", db_index=False, **UNCHECKED)
    kind = models.CharField(max_length=8)
    view = models.TextField(default="{}")  # only the fields in which it differs from the spectators'
    turn = models.IntegerField(null=True)  # the turn that awaits this seat
    legal = models.TextField(default="[]")
    action = models.TextField(null=True)  # noqa: DJ001 - its move for `turn`, stored and not yet applied
    held_move = models.TextField(null=True)  # noqa: DJ001 - a house bot's; see games.play.held_moves
    due_since = models.FloatField(null=True)  # when it moved or left, until the referee applies that
    clock_started = models.FloatField(null=True)
    deadline = models.FloatField(null=True)
    bank = models.FloatField(null=True)  # seconds left when the clock started
    misses = models.SmallIntegerField(default=0)  # in a row
    left_at = models.FloatField(null=True)
    leaving = models.CharField(max_length=12, default="")  # a Forfeit that the referee has yet to announce
    has_orders = models.BooleanField(default=False, db_default=False)  # in force; spares the referee a query

    class Meta:
        indexes = [
            models.Index(fields=["match"], name="live_seats_of_match"),
            models.Index(fields=["player", "deadline"], condition=AWAITED, name="inbox"),
            models.Index(fields=["due_since"], condition=models.Q(due_since__isnull=False), name="due_seats"),
            models.Index(fields=["clock_started"], condition=AWAITED & models.Q(kind=Kind.HOUSE), name="house_inbox"),
            models.Index(
                fields=["deadline"], condition=AWAITED & models.Q(kind=Kind.PERSON), name="people_by_deadline"
            ),
        ]

    def __str__(self) -> str:
        return f"Seat {self.number} in play at {self.match_id}"


class LiveStep(models.Model):
    """A `games.referee.history.Step` with its events, each of which names its audience."""

    pk = models.CompositePrimaryKey("match_id", "version")
    match = models.ForeignKey(Match, related_name="+", db_index=False, **UNCHECKED)
    version = models.IntegerField()
    turn = models.IntegerField()
    round = models.IntegerField()  # once the step was done
    step = models.TextField()  # empty for the deal
    events = models.TextField()

    def __str__(self) -> str:
        return f"Step {self.version} of {self.match_id}"


class Pulse(models.Model):
    """When a part of the site was last known to work. See games.clocks.outages."""

    part = models.CharField(primary_key=True, max_length=10)
    at = models.FloatField()

    def __str__(self) -> str:
        return self.part
