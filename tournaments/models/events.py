"""A tournament and its settings. Change one only through the services, which hold its lock."""

from datetime import datetime, timedelta

import msgspec
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from foundation.ids import LENGTH, new_id
from foundation.jobs.due import Timed
from games.clocks import deadlines
from tournaments.formats import SCORING_VERSION, Stage
from tournaments.models.recurrences import Recurrence
from tournaments.models.seasons import Season
from tournaments.models.settings import Section, setting

MOST_ENTRANTS = 100_000
MOST_HOUSE_BOTS = 256
HEAD_COUNTS = (2, MOST_ENTRANTS)
RATINGS = (0, 10_000)


class Status(models.TextChoices):
    DRAFT = "draft", _("draft")
    REGISTRATION = "registration", _("open for entries")
    RUNNING = "running", _("running")
    FINISHED = "finished", _("finished")
    CANCELLED = "cancelled", _("cancelled")


class Ending(models.TextChoices):
    COMPLETED = "completed", _("Every round was played.")
    TOO_FEW_LEFT = "too_few_left", _("Too few players were left to go on.")
    TOO_FEW_CAME = "too_few_came", _("Too few players had entered by the start.")
    NO_CHECK_IN = "no_check_in", _("Too few players had checked in by the start.")
    CALLED_OFF = "called_off", _("The organiser called it off.")

    @property
    def code(self) -> str:
        """As the API gives it. To programs, a missed check-in is one way in which too few came."""
        return Ending.TOO_FEW_CAME.value if self == Ending.NO_CHECK_IN else self.value


class Seeding(models.TextChoices):
    RATING = "rating", _("by rating")
    ENTRY = "entry", _("by order of entry")
    RANDOM = "random", _("at random")


class Admits(models.TextChoices):
    ALL = "all", _("people and bots")
    PEOPLE = "people", _("people only")
    BOTS = "bots", _("bots only")


class Mode(models.TextChoices):
    ONLINE = "online", _("online")
    IN_PERSON = "in_person", _("in person, with real cards")


class Level(models.TextChoices):
    EASY = "easy", _("Easy")
    NORMAL = "normal", _("Normal")
    EXPERT = "expert", _("Expert")


class Tournament(Timed):
    id = models.CharField(primary_key=True, max_length=LENGTH, default=new_id, editable=False)
    name = models.CharField(_("name"), max_length=100)
    description = setting(
        models.TextField(_("description"), blank=True),
        _("Description (optional)"),
        bounds=(0, 5_000),
        after_start=True,
        logged_as=_("description"),
    )
    organiser = models.ForeignKey(User, models.PROTECT, related_name="organised", verbose_name=_("organiser"))
    status = models.CharField(_("status"), max_length=12, choices=Status, default=Status.REGISTRATION)
    private = models.BooleanField(default=False, help_text="A draft, or one that was cancelled as a draft.")
    ending = models.CharField(_("how it ended"), max_length=12, choices=Ending, blank=True)
    ending_note = models.CharField(
        _("reason"), max_length=500, blank=True, help_text=_("The organiser's reason for cancelling.")
    )

    game = models.CharField(_("game"), max_length=20)
    options = models.JSONField(default=dict, blank=True)
    stages = models.JSONField()
    mode = setting(
        models.CharField(max_length=9, choices=Mode, default=Mode.ONLINE, db_default=Mode.ONLINE.value),
        _("Way of playing"),
        logged_as=_("way of playing"),
    )
    scoring_version = models.PositiveSmallIntegerField(default=SCORING_VERSION, editable=False)
    per_turn = models.PositiveIntegerField(_("seconds a turn"), default=deadlines.DEFAULT_TURN)
    rated = setting(
        models.BooleanField(_("rated"), default=True),
        _("Rated: results change the players' ratings"),
        Section.PLAY,
        logged_as=_("rating"),
    )
    allows_rest = setting(
        models.BooleanField(default=True),
        _("Stop a player's clock for quiet hours and vacation"),
        help_text=_("With an hour or more a turn. Round limits run on."),
        logged_as=_("clock"),
    )
    allows_orders = setting(
        models.BooleanField(default=True),
        _("Allow standing orders"),
        Section.PLAY,
        help_text=_("Players may say in advance what to play, so tables move while they are away."),
        logged_as=_("standing orders"),
    )
    seeding = setting(
        models.CharField(max_length=6, choices=Seeding, default=Seeding.RATING),
        _("Seed the players"),
        Section.PLAY,
        logged_as=_("seeding"),
    )
    review_rounds = setting(
        models.BooleanField(default=False),
        _("Let me review each round"),
        Section.PLAY,
        help_text=_("It waits as a draft, where you can swap seats."),
        after_start=True,
        logged_as=_("review of rounds"),
    )

    opens_at = setting(
        models.DateTimeField(null=True, blank=True),
        _("Entries open"),
        Section.TIMES,
        help_text=_("Empty means at once."),
    )
    closes_at = setting(
        models.DateTimeField(null=True, blank=True),
        _("Entries close"),
        Section.TIMES,
        help_text=_("Empty means at the start."),
    )
    check_in = setting(
        models.PositiveIntegerField(null=True, blank=True),
        _("Check-in opens this long before the start"),
        Section.TIMES,
        help_text=_("Whoever does not check in loses their place. Empty means no check-in."),
        bounds=(5, 30 * 86_400),
        is_duration=True,
    )
    check_in_announced = models.BooleanField(default=False, editable=False)
    admits = setting(
        models.CharField(_("open to"), max_length=6, choices=Admits, default=Admits.ALL),
        _("Open to"),
        Section.WHO,
    )
    invitation_only = setting(
        models.BooleanField(_("by invitation only"), default=False),
        _("By invitation only"),
        Section.WHO,
    )
    capacity = setting(
        models.PositiveIntegerField(_("capacity"), null=True, blank=True),
        _("Most players"),
        Section.WHO,
        help_text=_("Any more join a waiting list. Empty means no limit."),
        bounds=HEAD_COUNTS,
        after_start=True,
    )
    min_players = setting(
        models.PositiveIntegerField(default=2),
        _("Fewest players"),
        Section.WHO,
        help_text=_("With fewer it is cancelled."),
        bounds=(1, MOST_ENTRANTS),
    )
    min_rating = setting(models.IntegerField(null=True, blank=True), _("Lowest rating"), Section.WHO, bounds=RATINGS)
    max_rating = setting(models.IntegerField(null=True, blank=True), _("Highest rating"), Section.WHO, bounds=RATINGS)
    late_entry = setting(
        models.BooleanField(default=False),
        _("Allow late entry"),
        Section.TIMES,
        help_text=_("During a first stage that is a Swiss, a league or a duplicate stage, with no cut."),
        after_start=True,
    )
    fill_to = setting(
        models.PositiveIntegerField(null=True, blank=True),
        _("Fill up with house bots to"),
        Section.WHO,
        help_text=_("A number of players, made up at the start. Empty means no filling."),
        bounds=(2, MOST_HOUSE_BOTS),
    )
    fill_level = setting(
        models.CharField(max_length=8, choices=Level, default=Level.NORMAL),
        _("Those bots' strength"),
        Section.WHO,
    )
    time_zone = setting(
        models.CharField(_("time zone"), max_length=64, default="UTC"),
        _("Time zone"),
        logged_as=_("time zone"),
    )
    season = setting(
        models.ForeignKey(Season, models.PROTECT, null=True, blank=True, related_name="events"),
        _("Season"),
        help_text=_("Its final places count in that season's table."),
        after_start=True,
        logged_as=_("season"),
    )
    seeded_from = models.ForeignKey(Season, models.SET_NULL, null=True, editable=False, related_name="+")

    recurrence = models.ForeignKey(
        Recurrence, models.PROTECT, null=True, editable=False, related_name="editions", db_index=False
    )
    edition = models.PositiveIntegerField(_("edition"), null=True, editable=False)  # from 1, in its recurrence
    day = models.DateField(null=True, editable=False)  # in UTC, if it is a daily deal; those are in no list

    created_at = models.DateTimeField(_("created"))
    starts_at = models.DateTimeField(_("start"))
    started_at = models.DateTimeField(_("began"), null=True, blank=True)
    paused_at = models.DateTimeField(_("paused since"), null=True, blank=True)
    ends_by = models.DateTimeField(_("latest end"), null=True, blank=True)
    finished_at = models.DateTimeField(_("ended"), null=True, blank=True)
    draw_seed = models.CharField(max_length=LENGTH, blank=True, editable=False)  # for pairing; no deal depends on it
    version = models.PositiveIntegerField(default=0, editable=False)  # rises with every change and result

    class Meta:
        verbose_name = _("tournament")
        verbose_name_plural = _("tournaments")
        indexes = [models.Index(fields=["status", "starts_at"], name="tournaments_by_start")]
        constraints = [
            models.UniqueConstraint(fields=["recurrence", "edition"], name="one_tournament_an_edition"),
            models.UniqueConstraint(fields=["day", "game"], name="one_daily_deal_a_game"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournaments:detail", args=[self.pk])

    @property
    def shown_name(self) -> str:
        """A daily deal's stored name is English, so pages show it in the reader's language."""
        if self.day is None:
            return self.name
        title = _("Daily deal")
        return f"{title} {self.day.isoformat()}"

    @property
    def stage_settings(self) -> tuple[Stage, ...]:
        return msgspec.convert(self.stages, tuple[Stage, ...])

    @property
    def has_duplicate_stage(self) -> bool:
        return any(stage.is_duplicate for stage in self.stage_settings)

    @property
    def is_all_duplicate(self) -> bool:
        """Then no turn clock ever runs, and nothing is rated."""
        return all(stage.is_duplicate for stage in self.stage_settings)

    @property
    def in_person(self) -> bool:
        """Then nothing is dealt, no clock runs, and a round's limit only flags its late tables."""
        return self.mode == Mode.IN_PERSON

    @property
    def is_coming(self) -> bool:
        return self.status in (Status.DRAFT, Status.REGISTRATION)

    @property
    def is_over(self) -> bool:
        return self.status in (Status.FINISHED, Status.CANCELLED)

    @property
    def repeat(self) -> str:
        return self.recurrence.repeat if self.recurrence else ""

    @property
    def repeat_until(self) -> datetime | None:
        return self.recurrence.repeat_until if self.recurrence else None

    def later_editions(self) -> "models.QuerySet[Tournament]":
        if self.recurrence_id is None or self.edition is None:
            return Tournament.objects.none()
        later = Tournament.objects.filter(recurrence=self.recurrence_id, edition__gt=self.edition)
        return later.order_by("edition")

    def next_edition(self) -> "Tournament | None":
        """The next that is not cancelled."""
        return self.later_editions().exclude(status=Status.CANCELLED).first()

    @property
    def check_in_opens_at(self) -> datetime | None:
        return self.starts_at - timedelta(seconds=self.check_in) if self.check_in else None

    @property
    def reason(self) -> str:
        """Why it is over, in the reader's language; empty until it is."""
        return f"{self.get_ending_display()} {self.ending_note}".strip()


class Note(models.Model):
    """Asks the director to look at a tournament. Inserting one waits for no lock."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="notes", db_constraint=False)
    lost = models.FloatField(default=0)  # seconds, after an outage

    def __str__(self) -> str:
        return f"Note on {self.tournament_id}"


class Forecast(Timed):
    """Simulated chances, as `{entry id: [to win, to make the cut or null]}`. See tournaments.director.forecasts."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, primary_key=True, related_name="forecast")
    chances = models.JSONField(default=dict)
    runs = models.PositiveIntegerField(default=0)
    made_at = models.DateTimeField(null=True)
    tally = models.JSONField(default=dict)  # sums over the runs so far of the next forecast
    tally_runs = models.PositiveIntegerField(default=0)
    tally_version = models.PositiveIntegerField(default=0)  # the tournament's, when the tally began

    def __str__(self) -> str:
        return f"Forecast of {self.tournament_id}"
