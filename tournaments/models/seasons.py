"""A season: one table for several tournaments. Its events are the tournaments that point to it."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from foundation.ids import LENGTH, new_id
from foundation.jobs.due import Timed


class Season(Timed):
    """Its table is never stored. Only `tournaments.director.seasons` declares it finished and names champions."""

    id = models.CharField(primary_key=True, max_length=LENGTH, default=new_id, editable=False)
    name = models.CharField(_("name"), max_length=100)
    description = models.TextField(_("description"), blank=True)
    organiser = models.ForeignKey(User, models.PROTECT, related_name="seasons", verbose_name=_("organiser"))
    best_of = models.PositiveIntegerField(null=True, blank=True)  # with None, every event counts
    created_at = models.DateTimeField(_("created"))
    ends_at = models.DateTimeField(null=True, blank=True)  # it finishes once this has passed and its events are over
    finished_at = models.DateTimeField(_("ended"), null=True, blank=True)
    # They count only while it is finished. They are kept while a ruling has reopened one of its events.
    champions = models.ManyToManyField(User, related_name="titles", editable=False)
    version = models.PositiveIntegerField(default=0, editable=False)  # rises whenever its table may have changed

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournaments:season", args=[self.pk])

    @property
    def is_over(self) -> bool:
        return self.finished_at is not None
