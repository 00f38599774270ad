"""Rounds as they were drawn. Results stay with the matches, and standings are worked out from them."""

from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from games.models import Match
from tournaments.models.events import Tournament


class RoundStatus(models.TextChoices):
    DRAFT = "draft", _("draft")
    RUNNING = "running", _("running")
    FINISHED = "finished", _("finished")
    VOID = "void", _("void and redrawn")


class Rounds(models.QuerySet["Round"]):
    def draft(self) -> "Round | None":
        return self.filter(status=RoundStatus.DRAFT).first()

    def latest_started(self) -> "Round | None":
        return self.filter(status__in=[RoundStatus.RUNNING, RoundStatus.FINISHED]).last()

    def running(self) -> Self:
        return self.filter(status=RoundStatus.RUNNING)


class Round(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="rounds")
    stage = models.PositiveSmallIntegerField()  # an index into the stages; people and the API count from 1
    number = models.PositiveIntegerField()  # from 1 in each stage
    status = models.CharField(max_length=8, choices=RoundStatus, default=RoundStatus.DRAFT)
    field = models.JSONField(default=list)  # entry ids, as in formats.Round
    absent = models.JSONField(default=list)
    byes = models.JSONField(default=list)  # [entry id, slot] for each
    drawn_at = models.DateTimeField()
    publishes_at = models.DateTimeField(null=True, blank=True)  # a forgotten draft starts then, so that ends_by holds
    started_at = models.DateTimeField(null=True, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = Rounds.as_manager()

    class Meta:
        ordering = ["stage", "number"]
        constraints = [
            models.UniqueConstraint(
                fields=["tournament", "stage", "number"], condition=~models.Q(status="void"), name="each_round_once"
            )
        ]

    def __str__(self) -> str:
        return f"Round {self.stage + 1}.{self.number} of {self.tournament_id}"

    @property
    def position(self) -> dict[str, int]:
        """As the log gives it."""
        return {"stage": self.stage + 1, "round": self.number}

    @property
    def at_once(self) -> bool:
        return self.tournament.stage_settings[self.stage].at_once

    @property
    def is_duplicate(self) -> bool:
        return self.tournament.stage_settings[self.stage].is_duplicate

    def together(self) -> Rounds:
        """This round, and any that run at once with it. They share one limit, and close together."""
        if not self.at_once:
            return Round.objects.filter(pk=self.pk)
        return Round.objects.filter(tournament=self.tournament_id, stage=self.stage).exclude(status=RoundStatus.VOID)

    def tables_together(self) -> models.QuerySet["Table"]:
        return Table.objects.filter(round__in=self.together())

    def move_limit(self, by: timedelta) -> None:
        assert self.ends_at is not None
        self.ends_at += by
        self.together().update(ends_at=self.ends_at)

    def extra_time(self) -> timedelta:
        """The most that pauses of single tables have added to any table's limit."""
        most = self.tables_together().aggregate(most=models.Max("extra_seconds"))["most"]
        return timedelta(seconds=most or 0)

    def has_time_left(self, now: datetime) -> bool:
        """During a pause, as it stood when the pause began."""
        return self.ends_at is None or (self.tournament.paused_at or now) < self.ends_at

    def last_limit(self) -> datetime | None:
        return self.ends_at + self.extra_time() if self.ends_at else None

    @cached_property
    def closes_by(self) -> datetime | None:
        """What a page may promise. During a pause, or with real cards, nobody knows."""
        if self.ends_at is None or self.tournament.paused_at or self.tournament.in_person:
            return None
        if self.tables_together().exclude(paused_at=None).exists():
            return None
        return self.last_limit()


class Table(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="tables")
    number = models.PositiveIntegerField()  # from 1 in its round
    slot = models.CharField(max_length=24)  # a formats.Slot
    entries = models.JSONField()  # entry ids, in the seat order of its first match
    players = models.JSONField()  # the ids of the accounts that sat there, which a later substitute does not change
    advance = models.PositiveSmallIntegerField(null=True, blank=True)
    reasons = models.JSONField(default=list)  # formats.Reason for each, or one with the code `swapped`
    paused_at = models.DateTimeField(null=True, blank=True)  # its own pause, apart from the tournament's
    extra_seconds = models.FloatField(default=0)  # how far its own pauses have put its limit past the round's

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"Table {self.number} of round {self.round_id}"


class Fixture(models.Model):
    """Ties a match to its table."""

    match = models.OneToOneField(Match, models.PROTECT, primary_key=True, related_name="fixture")
    table = models.ForeignKey(Table, models.CASCADE, related_name="fixtures")
    round = models.ForeignKey(Round, models.CASCADE, related_name="fixtures")
    number = models.PositiveSmallIntegerField()  # from 1 in the table's series
    entries = models.JSONField()  # entry ids, in seat order; a duplicate table's house bots are -1, -2 and so on

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"Fixture of {self.match_id}"
