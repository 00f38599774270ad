"""Who is in a tournament, and who is asked into it by mail."""

import secrets
from typing import Self

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from tournaments.models.events import Status, Tournament


class EntryStatus(models.TextChoices):
    INVITED = "invited", _("invited")
    WAITING = "waiting", _("on the waiting list")
    ENTERED = "entered", _("entered")
    MISSED = "missed", _("did not check in")
    WITHDRAWN = "withdrawn", _("withdrawn")
    DISQUALIFIED = "disqualified", _("disqualified")
    REPLACED = "replaced", _("replaced by a substitute")


HOLDING = (EntryStatus.ENTERED, EntryStatus.WAITING)


class Entries(models.QuerySet["Entry"]):
    def entered(self) -> Self:
        return self.filter(status=EntryStatus.ENTERED)

    def holding(self) -> Self:
        """The entries that have a place in the field or on the waiting list."""
        return self.filter(status__in=HOLDING)

    def winners(self) -> Self:
        """A disqualified entry has first place only if all the others are disqualified too, and has not won."""
        return self.filter(tournament__status=Status.FINISHED, place=1).exclude(status=EntryStatus.DISQUALIFIED)

    def by_seed(self) -> Self:
        """In seed order. Entries with no seed come last, in order of entry."""
        return self.order_by(models.F("seed").asc(nulls_last=True), "entered_at", "pk")


class Entry(models.Model):
    """A place in a tournament. Its id is the formats' player, so a substitute who takes it over inherits its results.

    Once the tournament has started, the entries with a `seed` are those that take part, whatever their status.
    """

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="entries", db_index=False, verbose_name=_("tournament")
    )
    player = models.ForeignKey(User, models.PROTECT, related_name="entries", verbose_name=_("player"))
    status = models.CharField(_("status"), max_length=12, choices=EntryStatus, default=EntryStatus.ENTERED)
    entered_at = models.DateTimeField(_("entered on"))
    checked_in_at = models.DateTimeField(_("checked in on"), null=True, blank=True)
    removed = models.BooleanField(default=False, editable=False)  # withdrawn by a manager, and not asked back
    banned = models.BooleanField(default=False, editable=False)  # withdrawn by a ban on the account
    is_substitute = models.BooleanField(default=False, editable=False)  # invited to wait for somebody's place
    team = models.CharField(_("team"), max_length=40, blank=True, help_text=_("Entrants of one team are kept apart."))
    seed = models.PositiveIntegerField(_("seed"), null=True, blank=True)
    rating = models.FloatField(_("rating"), null=True, blank=True, help_text=_("Frozen at the start."))
    deviation = models.FloatField(_("deviation"), null=True, blank=True)
    place = models.PositiveIntegerField(
        _("place"), null=True, blank=True, help_text=_("Once the tournament has finished.")
    )
    points = models.FloatField(null=True, editable=False)  # at the end, in the last stage that it reached

    objects = Entries.as_manager()

    class Meta:
        verbose_name = _("entry")
        verbose_name_plural = _("entries")
        ordering = ["entered_at", "pk"]
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="one_entry_a_player")]

    def __str__(self) -> str:
        return f"Entry {self.pk} in {self.tournament_id}"

    def get_status_display(self) -> str:  # type: ignore[no-redef]  # in place of Django's
        if self.withdrawn_by_ban and not self.player.is_active:
            return gettext("banned")
        return str(EntryStatus(self.status).label)

    @property
    def withdrawn_by_ban(self) -> bool:
        """It stays true after the ban has ended, until the player comes back."""
        return self.banned and self.status == EntryStatus.WITHDRAWN

    @property
    def was_removed(self) -> bool:
        return self.removed and self.status == EntryStatus.WITHDRAWN


def new_code() -> str:
    return secrets.token_urlsafe(18)


class Invitation(models.Model):
    """For someone with no account. Entering with its code, or with that address confirmed, uses it up."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="invitations", db_index=False)
    email = models.EmailField()
    name = models.CharField(max_length=100, blank=True)
    code = models.CharField(max_length=24, default=new_code, editable=False)
    sent_at = models.DateTimeField()
    used_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "email"], name="one_invitation_an_address")]

    def __str__(self) -> str:
        return f"Invitation {self.pk} to {self.tournament_id}"
