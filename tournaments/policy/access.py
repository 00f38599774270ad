"""Who may see a tournament, who may manage it, and whether it can still be changed."""

from collections.abc import Iterable
from contextlib import suppress

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import Kind, User
from foundation.refusals import Refusal
from tournaments.models import Entry, Tournament
from tournaments.models.entries import Entries

Viewer = User | AnonymousUser | None


class OwnTable(Refusal):
    def __init__(self) -> None:
        super().__init__(403, "own_table", _("This bears on your own results, or your bot's, so only staff may do it."))


def may_manage(viewer: Viewer, tournament: Tournament) -> bool:
    if not isinstance(viewer, User) or not viewer.can_organise:
        return False
    return bool(viewer.is_superuser) or tournament.organiser_id == viewer.pk


def check_manager(viewer: Viewer, tournament: Tournament) -> None:
    if not may_manage(viewer, tournament):
        raise Refusal(403, "forbidden", _("Only this tournament's organiser, or staff, may do that."))


def check_organiser(user: User) -> None:
    if not user.can_organise:
        raise Refusal(403, "forbidden", _("Only organisers, whom staff appoint, may create tournaments."))


def speaks_for(user: User, player: User) -> bool:
    """Whether the user may act for this player: themselves, or a bot of their own."""
    return user.pk in (player.pk, player.owner_id)


def needs_no_asking(manager: User, player: User) -> bool:
    return bool(manager.is_superuser) or player.kind in (Kind.HOUSE, Kind.GUEST) or speaks_for(manager, player)


def check_impartial(user: User, affected: Iterable[User]) -> None:
    if not user.is_superuser and any(speaks_for(user, player) for player in affected):
        raise OwnTable


def own_entries(user: User, tournament: Tournament) -> Entries:
    """The user's, and those of their bots."""
    return tournament.entries.filter(Q(player=user) | Q(player__owner=user))


def managed_by(user: User) -> QuerySet[Tournament]:
    if not user.can_organise:
        return Tournament.objects.none()
    return Tournament.objects.all() if user.is_superuser else Tournament.objects.filter(organiser=user)


def visible_to(viewer: Viewer) -> QuerySet[Tournament]:
    """A draft is seen only by staff, its organiser and those asked into it."""
    if not isinstance(viewer, User):
        return Tournament.objects.filter(private=False)
    if viewer.is_superuser:
        return Tournament.objects.all()
    asked = Entry.objects.filter(player=viewer).values("tournament")
    return Tournament.objects.filter(Q(private=False) | Q(organiser=viewer) | Q(pk__in=asked))


def tournament_with_id(tournament_id: str, viewer: Viewer) -> Tournament:
    if tournament_id.isalnum():
        with suppress(Tournament.DoesNotExist):
            return visible_to(viewer).get(pk=tournament_id)
    raise Refusal(404, "not_found", _("There is no such tournament."))


def check_not_over(tournament: Tournament) -> None:
    if tournament.is_over:
        raise Refusal(409, "tournament_over", _("This tournament is over."))
