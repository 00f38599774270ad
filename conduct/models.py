"""What staff are asked to look at."""

from typing import Self

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.models import Match

LONGEST_TEXT = 1000


class CaseKind(models.TextChoices):
    COMPLAINT = "complaint", _("A player's report")
    THROWN = "thrown", _("Resigning without a move")
    LOSING_STREAK = "losing_streak", _("Always losing to one player")
    ABSENCES = "absences", _("Abandoning matches")


class Cases(models.QuerySet["Case"]):
    def still_open(self) -> Self:
        return self.filter(closed_at=None)


class Case(models.Model):
    """A player's complaint, or a pattern that the site has noticed. Its `matches` are the evidence."""

    kind = models.CharField(max_length=16, choices=CaseKind)
    player = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")  # None: it is about a match
    winner = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")  # who gained by a pattern
    by = models.ForeignKey(User, models.CASCADE, null=True, related_name="complaints")
    text = models.TextField(blank=True)
    matches = models.ManyToManyField(Match, related_name="+")
    opened_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    closed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    note = models.TextField(blank=True)  # by whoever closed it, for other staff

    objects = Cases.as_manager()

    class Meta:
        indexes = [models.Index(fields=["closed_at"], name="cases_by_closing")]

    def __str__(self) -> str:
        return f"Case {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("conduct:case", args=[self.pk])


class Bookmark(models.Model):
    """How far the search for patterns has read. There is at most one row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    last_result = models.BigIntegerField()  # the id of a ratings.Result

    def __str__(self) -> str:
        return f"After result {self.last_result}"
