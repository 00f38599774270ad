"""The schedule of a tournament that repeats. Its editions are the tournaments that point to it."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from foundation.ids import LENGTH, new_id
from tournaments.models.settings import Section, setting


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
        Section.REPEAT,
        help_text=_("At the same local time. The next one opens when this one starts."),
        logged_as=_("repeats"),
    )
    repeat_until = setting(
        models.DateTimeField(null=True, blank=True),
        _("Until"),
        Section.REPEAT,
        help_text=_("Empty means until you stop it."),
        logged_as=_("repeats"),
    )
    first_start = models.DateTimeField()  # every start is counted from this one, and keeps its local time
    latest_start = models.DateTimeField()  # the latest edition's, as scheduled
    opens_before = models.DurationField(null=True)  # when entries open, by the local clock
    closes_before = models.DurationField(null=True)

    def __str__(self) -> str:
        return f"Recurrence {self.pk}"
