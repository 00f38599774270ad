"""Results are the truth. Ratings, changes and a ledger's calibration follow from them, and can be rebuilt."""

from typing import TypeVar

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from foundation.jobs.due import Timed
from games.boards import game_name
from ratings.engine.calibration import Setting
from ratings.files import LONGEST_NAME


class Ledger(models.Model):
    """One game's results, and what has been learned from them."""

    game = models.CharField(_("game"), max_length=32, primary_key=True)
    calibration = models.BinaryField(default=b"")
    tally = models.BinaryField(default=b"")
    setting_row = models.PositiveSmallIntegerField(default=Setting().row)
    setting_column = models.PositiveSmallIntegerField(default=Setting().column)
    # Set when a result is amended: the ratings are whole but out of date from that time on, until the rebuild.
    stale_since = models.DateTimeField(null=True, blank=True)
    amendments = models.PositiveIntegerField(default=0)
    # A rebuild saves a new generation of ratings and changes. Readers see only the one that is named here.
    generation = models.PositiveIntegerField(default=0, db_default=0)
    last_generation = models.PositiveIntegerField(default=0, db_default=0)  # that a rebuild has begun
    # When an upgrade had its past rated again by length. Histories say so.
    reweighed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = _("ledger")
        verbose_name_plural = _("ledgers")

    def __str__(self) -> str:
        return game_name(self.game)

    @property
    def setting(self) -> Setting:
        return Setting(self.setting_row, self.setting_column)


class Player(models.Model):
    """Whoever a result names: an account, or a name from a club's file, which may be linked to an account."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+")
    name = models.CharField(_("name"), max_length=LONGEST_NAME, blank=True)
    key = models.TextField(unique=True, null=True, blank=True)  # the name, without case or spacing
    linked_to = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("account")
    )

    class Meta:
        verbose_name = _("imported name")
        verbose_name_plural = _("imported names")

    def __str__(self) -> str:
        return self.user.username if self.user else self.name


class ImportQuerySet(models.QuerySet["Import"]):
    def waiting(self) -> "ImportQuerySet":
        return self.filter(confirmed_at=None, declined_at=None)

    def for_staff(self) -> "ImportQuerySet":
        """An organiser's file is their own until they send it."""
        return self.filter(models.Q(uploaded_by=None) | models.Q(sent_at__isnull=False))


class Import(models.Model):
    """A results file. Its contents are kept only while it awaits confirmation."""

    ledger = models.ForeignKey(Ledger, models.PROTECT, verbose_name=_("game"))
    file_name = models.CharField(_("file"), max_length=200)
    contents = models.BinaryField()
    date_order = models.CharField(max_length=12, blank=True)
    uploaded_at = models.DateTimeField(_("uploaded"), default=timezone.now)
    confirmed_at = models.DateTimeField(_("imported"), null=True, blank=True)
    answers = models.JSONField(default=dict, blank=True)  # how to read it: see `ratings.import_export.uploads`
    # These three are only for a file that an organiser uploads from their own pages.
    uploaded_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("organiser")
    )
    sent_at = models.DateTimeField(null=True, blank=True)
    declined_at = models.DateTimeField(null=True, blank=True)

    objects = ImportQuerySet.as_manager()

    class Meta:
        verbose_name = _("import")
        verbose_name_plural = _("imports")

    def __str__(self) -> str:
        return self.file_name

    @property
    def is_waiting(self) -> bool:
        return self.confirmed_at is None and self.declined_at is None

    @property
    def status(self) -> str:
        if self.confirmed_at:
            return str(_("Imported"))
        if self.declined_at:
            return str(_("Declined by staff"))
        if self.uploaded_by_id and not self.sent_at:
            return str(_("Not sent yet"))
        return str(_("Waiting for staff"))


class Exclusion(models.TextChoices):
    VOID = "void", _("void")
    ABANDONED = "abandoned", _("timed out before two seats had moved")


class Result(models.Model):
    """One match in a ledger. Results count in order of `played_at`, then of id."""

    ledger = models.ForeignKey(Ledger, models.PROTECT, related_name="results", db_index=False, verbose_name=_("game"))
    match = models.OneToOneField("games.Match", models.PROTECT, null=True, blank=True, related_name="+")
    source = models.ForeignKey(
        Import, models.PROTECT, null=True, blank=True, related_name="results", verbose_name=_("import")
    )
    label = models.CharField(_("match"), max_length=LONGEST_NAME)  # the match's id, here or in its file
    played_at = models.DateTimeField(_("played"))
    players = models.JSONField()  # Player ids by seat
    ranks = models.JSONField()
    length = models.FloatField(default=1.0, db_default=1.0)  # as a multiple of the game's usual match
    exclusion = models.CharField(_("not counted because"), max_length=12, choices=Exclusion, blank=True)
    circle = models.CharField(max_length=40, blank=True)  # whose limit on repeats it counts against
    over_limit = models.BooleanField(_("over the limit on repeats"), default=False)

    class Meta:
        verbose_name = _("result")
        verbose_name_plural = _("results")
        indexes = [
            models.Index(fields=["ledger", "played_at", "id"], name="results_in_order"),
            models.Index(fields=["circle", "played_at"], name="results_by_circle"),
        ]

    def __str__(self) -> str:
        return self.label


class Notice(Timed):
    """A match has ended or been ruled on, and the ledger has yet to look at it."""

    match = models.ForeignKey("games.Match", models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return str(self.match_id)


class QueuedPreview(Timed):
    """A preview of a change to a long ledger, for a worker to work out. See `ratings.ledger.preview`."""

    key = models.CharField(max_length=80, primary_key=True)
    amendments = models.PositiveIntegerField()  # the ledger's, when it was asked for
    proposal = models.BinaryField()
    progress = models.PositiveSmallIntegerField(default=0)  # in percent
    moves = models.BinaryField(default=b"")
    asked_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.key


class Board(models.TextChoices):
    PEOPLE = "people", _("People")
    BOTS = "bots", _("Bots")
    UNLISTED = "unlisted"  # banned and closed accounts


IS_LISTED = ~models.Q(board=Board.UNLISTED.value)


Row = TypeVar("Row", bound=models.Model)


class CurrentGeneration(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(generation=models.F("ledger__generation"))


# Ratings and changes are written in bulk from rows that cannot be deleted, so checking their keys would only cost time.
class Rating(models.Model):
    ledger = models.ForeignKey(Ledger, models.DO_NOTHING, related_name="ratings", db_index=False, db_constraint=False)
    player = models.ForeignKey(Player, models.DO_NOTHING, related_name="ratings", db_index=False, db_constraint=False)
    rating = models.FloatField()
    deviation = models.FloatField()  # just after the last match
    matches = models.PositiveIntegerField()
    last_day = models.FloatField()  # days since 1970, as the model counts
    belief = models.BinaryField()
    # Copies that let a leaderboard be read from one index.
    board = models.CharField(max_length=8, choices=Board)
    search_name = models.TextField()
    generation = models.PositiveIntegerField(default=0, db_default=0)

    all_generations = models.Manager["Rating"]()
    objects = CurrentGeneration["Rating"]()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "ledger", "generation"], name="one_rating_a_game")]
        indexes = [
            models.Index(
                fields=["ledger", "generation", "board", "-rating", "player", "matches", "last_day", "search_name"],
                name="leaderboard",
            ),
            models.Index(
                fields=["ledger", "generation", "-rating", "player", "board"], condition=IS_LISTED, name="both_boards"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.rating:.0f}"


class Change(models.Model):
    """A line of a player's history, in order of id: a match, or a recalibration that followed `result`."""

    ledger = models.ForeignKey(Ledger, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    player = models.ForeignKey(Player, models.DO_NOTHING, related_name="changes", db_index=False, db_constraint=False)
    result = models.ForeignKey(Result, models.DO_NOTHING, related_name="changes", db_constraint=False)
    before = models.FloatField()
    after = models.FloatField()
    deviation = models.FloatField()
    table_size = models.PositiveSmallIntegerField()  # 0 for a recalibration
    place = models.PositiveSmallIntegerField()
    table = models.BinaryField()  # see `ratings.ledger.replay.pack_table`
    generation = models.PositiveIntegerField(default=0, db_default=0)

    all_generations = models.Manager["Change"]()
    objects = CurrentGeneration["Change"]()

    class Meta:
        indexes = [models.Index(fields=["player", "ledger", "id"], name="history")]

    def __str__(self) -> str:
        return f"{self.after - self.before:+.1f}"
