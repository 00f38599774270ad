"""The schedule of a tournament that repeats, and its regulars. Its editions are the tournaments that point to it."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from foundation.ids import LENGTH, new_id
from tournaments.models.settings import setting


class Repeat(models.TextChoices):
    DAILY = "daily", _("every day")
    WEEKLY = "weekly", _("every week")
    FORTNIGHTLY = "fortnightly", _("every two weeks")
    MONTHLY = "monthly", _("every month")
    MONTHLY_WEEKDAY = "monthly_weekday", _("every month, on the same weekday")


class Recurrence(models.Model):
    """Only its latest edition has yet to start, and that edition's lock guards this row too.

    An edition can be moved away from its scheduled start, and the schedule stays as it is.
    """

    id = models.CharField(primary_key=True, max_length=LENGTH, default=new_id, editable=False)
    repeat = setting(
        models.CharField(_("repeat"), max_length=15, choices=Repeat, blank=True),  # empty once it is stopped
        _("Hold it again"),
        help_text=_("At the same local time. The next one opens when this one starts."),
        logged_as=_("repeats"),
    )
    repeat_until = setting(
        models.DateTimeField(null=True, blank=True),
        _("Until"),
        help_text=_("Empty means until you stop it."),
        logged_as=_("repeats"),
    )
    first_start = models.DateTimeField()  # every start is counted from this one, and keeps its local time
    latest_start = models.DateTimeField()  # the latest edition's, as scheduled
    opens_before = models.DurationField(null=True)  # when entries open, by the local clock
    closes_before = models.DurationField(null=True)

    def __str__(self) -> str:
        return f"Recurrence {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("tournaments:series", args=[self.pk])


class Regular(models.Model):
    """A player who is entered in each new edition, until they stop coming. See tournaments.director.regulars."""

    recurrence = models.ForeignKey(Recurrence, models.CASCADE, related_name="regulars", db_index=False)
    player = models.ForeignKey(User, models.CASCADE, related_name="regular_at")
    since = models.DateTimeField()
    edition = models.PositiveIntegerField()  # the first for which it is not yet known whether they came
    missed = models.PositiveSmallIntegerField(default=0)  # editions in a row, just before that one

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recurrence", "player"], name="one_regular_a_player")]

    def __str__(self) -> str:
        return f"Regular {self.pk} of {self.recurrence_id}"
