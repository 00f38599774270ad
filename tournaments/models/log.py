"""A tournament's log, and the points that its acts give or take."""

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.models import Match
from tournaments.models.entries import Entry
from tournaments.models.events import Tournament


class ActKind(models.TextChoices):
    CREATE = "create", _("Tournament created")
    EDIT = "edit", _("Settings changed")
    OPEN = "open", _("Opened for entries")
    START = "start", _("Tournament started")
    ENTER = "enter", _("Player entered")
    INVITE = "invite", _("Player invited")
    ROSTER = "roster", _("Roster imported")
    REVOKE_INVITATION = "revoke_invitation", _("Invitation revoked")
    CORRECT_INVITATION = "correct_invitation", _("Invitation replaced")
    CHECK_IN = "check_in", _("Player checked in")
    WITHDRAW = "withdraw", _("Player withdrawn")
    REMOVE = "remove", _("Player removed")
    DISQUALIFY = "disqualify", _("Player disqualified")
    REINSTATE = "reinstate", _("Player reinstated")
    SUBSTITUTE = "substitute", _("Substitute brought in")
    INVITE_SUBSTITUTE = "invite_substitute", _("Substitute invited")
    SWISS_ROUNDS = "swiss_rounds", _("Number of rounds changed")
    RESEED = "reseed", _("Seeds changed")
    SEED_FROM_SEASON = "seed_from_season", _("Seeding changed")
    INVITE_FROM_SEASON = "invite_from_season", _("Players invited from a season")
    KEEP_APART = "keep_apart", _("Players kept apart")
    SWAP = "swap", _("Seats swapped")
    REDRAW = "redraw", _("Draft drawn again")
    PUBLISH = "publish", _("Round published")
    ADJUST = "adjust", _("Points adjusted")
    RULE = "rule", _("Ruling on a match")
    REPORT = "report", _("Result entered")
    UPHOLD = "uphold", _("Disputed result upheld")
    MERGE = "merge", _("Guest's results handed over")
    REMIND = "remind", _("Reminder sent")
    ANNOUNCE = "announce", _("Announcement")
    EXTEND = "extend", _("Round extended")
    UNDO = "undo", _("Act taken back")
    PAUSE = "pause", _("Clocks paused")
    RESUME = "resume", _("Clocks resumed")
    CANCEL = "cancel", _("Tournament cancelled")
    OUTAGE = "outage", _("Time given back after an outage")
    DELAY = "delay", _("Latest end moved")


# Who was asked, and how a draft came about, are the organiser's business.
PRIVATE_KINDS = (
    "invite",
    "invite_substitute",
    "invite_from_season",
    "roster",
    "revoke_invitation",
    "correct_invitation",
    "check_in",
    "redraw",
    "remind",
)


def act_kinds() -> list[tuple[str, Any]]:
    """The field's choices, as a function so that a new kind needs no migration."""
    return ActKind.choices


class Act(models.Model):
    """A line of a tournament's log. `by` is None for the director. `details` holds no name, so a rename reaches it."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="acts")
    kind = models.CharField(max_length=20, choices=act_kinds)
    by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    reason = models.CharField(max_length=500, blank=True)
    made_at = models.DateTimeField()
    player = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    other = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")  # swapped, or brought in
    match = models.ForeignKey(Match, models.PROTECT, null=True, blank=True, related_name="+")
    details = models.JSONField(default=dict, blank=True)
    undone_at = models.DateTimeField(null=True, blank=True)
    undo_notes = models.JSONField(default=dict, editable=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.kind} in {self.tournament_id}"


class Adjustment(models.Model):
    act = models.OneToOneField(Act, models.CASCADE, primary_key=True, related_name="adjustment")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="adjustments")
    stage = models.PositiveSmallIntegerField()
    points = models.FloatField()

    def __str__(self) -> str:
        return f"{self.points:+} for entry {self.entry_id}"
