"""A repeating tournament as a whole: its editions and who won them."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.refusals import Refusal
from tournaments.models import Entry, Regular, Tournament
from tournaments.policy.access import Viewer


def editions_of(recurrence_id: str) -> QuerySet[Tournament]:
    """The public ones, latest first."""
    return Tournament.objects.filter(recurrence=recurrence_id, private=False).order_by("-edition")


def latest_edition(recurrence_id: str) -> Tournament:
    """It gives the series its name. It is the only edition that may be yet to start."""
    found = recurrence_id.isalnum() and editions_of(recurrence_id).select_related("recurrence").first()
    if not found:
        raise Refusal(404, "not_found", _("There is no such series."))
    return found


def winners_of(editions: Sequence[Tournament]) -> dict[str, list[User]]:
    """By the tournament's id. Several may share first place."""
    winners: dict[str, list[User]] = {edition.pk: [] for edition in editions}
    for entry in Entry.objects.winners().filter(tournament__in=editions).select_related("player"):
        winners[entry.tournament_id].append(entry.player)
    return winners


def regular_of(edition: Tournament, viewer: Viewer) -> Regular | None:
    if not isinstance(viewer, User):
        return None
    return Regular.objects.filter(recurrence=edition.recurrence_id, player=viewer).first()
