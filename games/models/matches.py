"""What anyone may know of a match."""

from typing import Self

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from foundation.ids import LENGTH, new_id
from games.models.deals import Deal


class Status(models.TextChoices):
    WAITING = "waiting", _("waiting for players")
    PLAYING = "playing", _("playing")
    FINISHED = "finished", _("finished")
    VOID = "void", _("void")


class Origin(models.TextChoices):
    TOURNAMENT = "tournament", _("Tournament")
    FRIENDLY = "friendly", _("Friendly")
    PRACTICE = "practice", _("Practice")  # unrated, and one player against house bots
    QUEUE = "queue", _("From the queue")


class Ending(models.TextChoices):
    PLAYED = "played", _("played to the end")
    LAST_SEAT = "last_seat", _("too few players stayed")
    LIMIT = "limit", _("stopped at the time limit")
    RULING = "ruling", _("stopped by a ruling")
    CALLED_OFF = "called_off", _("called off before the deal")


class Forfeit(models.TextChoices):
    RESIGNED = "resigned", _("resigned")
    ABSENT = "absent", _("missed three turns in a row")
    OUT_OF_TIME = "out_of_time", _("ran out of time")
    REMOVED = "removed", _("left the tournament or the site")


_SEALED = models.Q(deal__published=False)


class MatchQuerySet(models.QuerySet["Match"]):
    def listed_for(self, viewer_id: int | None) -> Self:
        """Start every list of other people's matches here.

        It hides unlisted tables, because anyone who knows such a table's id can take a seat.
        """
        shown = models.Q(listed=True) | models.Q(started_at__isnull=False)
        if viewer_id is not None:
            own_seat = Seat.objects.filter(match=models.OuterRef("pk"), player_id=viewer_id)
            shown |= models.Q(created_by_id=viewer_id) | models.Q(models.Exists(own_seat))
        return self.filter(shown)

    def sealed(self) -> Self:
        """On a shared deal that is not yet published. Only their own seats may see their views and events."""
        return self.filter(_SEALED)

    def published(self) -> Self:
        """The one rule for when anyone, players included, may have a match's seed, record, replay and advice."""
        return self.filter(archive__isnull=False).exclude(_SEALED)


class Match(models.Model):
    """A result sheet: a game, its seats and their places. A hosted one also has a LiveMatch, and later an Archive."""

    id = models.CharField(primary_key=True, max_length=LENGTH, default=new_id, editable=False)
    game = models.CharField(_("game"), max_length=20)
    rules = models.PositiveSmallIntegerField(_("rules version"))
    options = models.JSONField(_("options"), default=dict)
    hosted = models.BooleanField(
        _("hosted"), default=True, help_text=_("The site deals it. Otherwise it is played with real cards.")
    )
    commitment = models.CharField(_("commitment"), max_length=64)  # empty unless it is hosted
    deal = models.ForeignKey(
        Deal, models.PROTECT, null=True, blank=True, related_name="matches", editable=False, db_index=False
    )
    status = models.CharField(_("status"), max_length=10, choices=Status)
    ending = models.CharField(_("how it ended"), max_length=10, choices=Ending, blank=True)
    rated = models.BooleanField(_("rated"), default=False)
    origin = models.CharField(_("origin"), max_length=12, choices=Origin, default=Origin.FRIENDLY)
    listed = models.BooleanField(
        _("listed"), default=True, help_text=_("Anyone can find it while it waits for players.")
    )
    per_turn = models.PositiveIntegerField(_("seconds a turn"))
    allows_rest = models.BooleanField(
        _("allows rest"), default=True, help_text=_("Quiet hours and vacation stop the turn clock.")
    )
    allows_orders = models.BooleanField(_("allows standing orders"), default=True, db_default=True)
    created_by = models.ForeignKey(
        User, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("opened by")
    )
    created_at = models.DateTimeField(_("created"), db_index=True)
    started_at = models.DateTimeField(_("began"), null=True, blank=True)
    finished_at = models.DateTimeField(_("ended"), null=True, blank=True)
    rematch_of = models.ForeignKey(
        "self", models.PROTECT, null=True, editable=False, related_name="rematches", db_index=False
    )
    # A friendly table may be several matches at once. Only the first exists while it waits for players.
    matches_at_once = models.PositiveSmallIntegerField(default=1, db_default=1, editable=False)
    first_match = models.ForeignKey("self", models.PROTECT, null=True, editable=False, related_name="+", db_index=False)
    called_off_by = models.ForeignKey(User, models.PROTECT, null=True, editable=False, related_name="+", db_index=False)

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name = _("match")
        verbose_name_plural = _("matches")
        indexes = [
            models.Index(fields=["deal"], condition=models.Q(deal__isnull=False), name="matches_of_deal"),
            models.Index(fields=["rematch_of"], condition=models.Q(rematch_of__isnull=False), name="rematches"),
            models.Index(fields=["first_match"], condition=models.Q(first_match__isnull=False), name="matches_at_once"),
        ]

    def __str__(self) -> str:
        return f"{self.game} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.pk])

    @property
    def friendly(self) -> bool:
        """As the API means it: not part of a tournament."""
        return self.origin != Origin.TOURNAMENT

    @property
    def is_over(self) -> bool:
        return self.status in (Status.FINISHED, Status.VOID)


class Seat(models.Model):
    """`rank`, `score` and `tiebreak` are the result, after forfeits and rulings. It counts only in a finished match."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField(_("number"))
    player = models.ForeignKey(
        User, models.PROTECT, null=True, blank=True, related_name="seats", verbose_name=_("player")
    )  # None: open
    accepted = models.BooleanField(_("accepted"), default=True)
    was_open = models.BooleanField(default=False, db_default=False, editable=False)  # taken without an invitation
    forfeit = models.CharField(_("forfeit"), max_length=12, choices=Forfeit, blank=True)
    rank = models.PositiveSmallIntegerField(_("place"), null=True, blank=True)
    score = models.IntegerField(_("score"), null=True, blank=True)
    tiebreak = models.IntegerField(null=True, blank=True)
    own_moves = models.PositiveIntegerField(default=0, help_text="Counted when the match ends.")
    timeouts = models.PositiveIntegerField(_("timeouts"), default=0)

    class Meta:
        verbose_name = _("seat")
        verbose_name_plural = _("seats")
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="one_player_a_seat")]

    def __str__(self) -> str:
        return f"Seat {self.number} of {self.match_id}"


class Archive(models.Model):
    """The play of a hosted match that is over. Read it through `games.queries.archives.archive_of`."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="archive")
    seed = models.CharField(max_length=64)
    turn = models.PositiveIntegerField()
    steps = models.BinaryField()  # see games.referee.history
    state = models.TextField(blank=True)  # a cache

    def __str__(self) -> str:
        return f"Archive of {self.match_id}"


class Ruling(models.Model):
    """The latest one stands."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="rulings")
    by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("ruled by"))
    ranks = models.JSONField(_("places"), null=True, blank=True)  # None: void
    reason = models.CharField(_("reason"), max_length=500)
    made_at = models.DateTimeField(_("created"))

    class Meta:
        verbose_name = _("ruling")
        verbose_name_plural = _("rulings")
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Ruling on {self.match_id}"
