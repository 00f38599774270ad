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
from tournaments.formats import Stage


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
    CALLED_OFF = "called_off", _("The organiser called it off.")


class Seeding(models.TextChoices):
    RATING = "rating", _("by rating")
    ENTRY = "entry", _("by order of entry")
    RANDOM = "random", _("at random")


class Admits(models.TextChoices):
    ALL = "all", _("people and bots")
    PEOPLE = "people", _("people only")
    BOTS = "bots", _("bots only")


class Repeat(models.TextChoices):
    DAILY = "daily", _("every day")
    WEEKLY = "weekly", _("every week")
    FORTNIGHTLY = "fortnightly", _("every two weeks")
    MONTHLY = "monthly", _("every month")


class Tournament(Timed):
    id = models.CharField(primary_key=True, max_length=LENGTH, default=new_id, editable=False)
    name = models.CharField(_("name"), max_length=100)
    description = models.TextField(_("description"), blank=True)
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
    per_turn = models.PositiveIntegerField(_("seconds a turn"), default=deadlines.DEFAULT_TURN)
    rated = models.BooleanField(_("rated"), default=True)
    allows_rest = models.BooleanField(default=True, help_text="Quiet hours and vacation stop the turn clock.")
    seeding = models.CharField(max_length=6, choices=Seeding, default=Seeding.RATING)
    review_rounds = models.BooleanField(default=False, help_text="Each round waits as a draft for the organiser.")

    opens_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    check_in = models.PositiveIntegerField(null=True, blank=True, help_text="Opens so many seconds before the start.")
    check_in_announced = models.BooleanField(default=False, editable=False)
    capacity = models.PositiveIntegerField(_("capacity"), null=True, blank=True)
    min_players = models.PositiveIntegerField(default=2)
    admits = models.CharField(_("open to"), max_length=6, choices=Admits, default=Admits.ALL)
    invitation_only = models.BooleanField(_("by invitation only"), default=False)
    min_rating = models.IntegerField(null=True, blank=True)
    max_rating = models.IntegerField(null=True, blank=True)
    late_entry = models.BooleanField(default=False)
    fill_to = models.PositiveIntegerField(null=True, blank=True, help_text="House bots make up this head count.")
    fill_level = models.CharField(max_length=8, default="normal")

    repeat = models.CharField(_("repeat"), max_length=12, choices=Repeat, blank=True)
    repeat_until = models.DateTimeField(null=True, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    series_start = models.DateTimeField(null=True, editable=False)  # whose local time every repeat keeps
    previous = models.OneToOneField("self", models.SET_NULL, null=True, editable=False, related_name="following")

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

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournaments:detail", args=[self.pk])

    @property
    def stage_settings(self) -> tuple[Stage, ...]:
        return msgspec.convert(self.stages, tuple[Stage, ...])

    @property
    def is_coming(self) -> bool:
        return self.status in (Status.DRAFT, Status.REGISTRATION)

    @property
    def is_over(self) -> bool:
        return self.status in (Status.FINISHED, Status.CANCELLED)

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
