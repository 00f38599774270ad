"""Asking to be entered in every edition of a series, and taking that back."""

from django.utils.translation import gettext as _

from accounts.models import User
from foundation.refusals import Refusal
from tournaments.actions.entering import entries
from tournaments.locking import changing
from tournaments.log import Intent
from tournaments.models import Entry, Regular, Tournament
from tournaments.policy import recurrence


def enter_every_edition(coming: Tournament, intent: Intent) -> Entry:
    """Enter this edition as usual, and so every later one."""
    with changing(coming, intent.now):
        if not coming.is_coming or coming.private or not recurrence.start_after(coming, intent.now):
            raise Refusal(409, "no_more_editions", _("This edition has started, or is the last. Nothing was done."))
        entry, _is_new = entries.enter(coming, intent)
        first = {"since": intent.now, "edition": coming.edition}
        Regular.objects.get_or_create(recurrence=coming.recurrence, player=intent.by, defaults=first)
        return entry


def stop(edition: Tournament, player: User) -> None:
    """A place that they already have stays theirs."""
    Regular.objects.filter(recurrence=edition.recurrence_id, player=player).delete()
