"""Playing again with the same players, on the same terms."""

from datetime import datetime

from django.db import transaction
from django.db.models import Count, Q
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.refusals import Refusal
from games.models import Match, Origin, Seat, Status
from games.queries.match_state import match_with_id
from games.setup import friendlies
from games.setup.start import Terms


@transaction.atomic
def rematch(match_id: str, player: User, now: datetime) -> Match:
    """Invite the table again with the seats moved on by one, or accept if one of them has asked already."""
    match = match_with_id(match_id)
    # Players who ask at the same moment must end up at one table.
    Match.objects.filter(pk=match_id, finished_at__isnull=False).select_for_update(no_key=True).first()
    lineup = [seat.player for seat in match.seats.select_related("player")]
    if player not in lineup:
        raise Refusal(403, "not_seated", _("You have no seat in this match."))
    if not (match.friendly and match.is_over and match.started_at):
        raise Refusal(409, "no_rematch", _("Only a friendly match that has been played can have a rematch."))
    if not all(other and other.is_active for other in lineup):
        raise Refusal(409, "no_rematch", _("One of the players has left the site."))
    if offered := _open_rematch(match):
        return friendlies.accept(offered.pk, player, now)
    terms = Terms(
        match.game, match.options, match.per_turn, match.rated, allows_rest=match.allows_rest, listed=match.listed
    )
    return friendlies.open_table(player, terms, [*lineup[1:], lineup[0]], now)


def _open_rematch(match: Match) -> Match | None:
    players = list(match.seats.values_list("player_id", flat=True))
    return (
        Match.objects.filter(
            pk__in=Seat.objects.filter(player_id=players[0]).values("match_id"),
            status__in=(Status.WAITING, Status.PLAYING),
            created_at__gte=match.finished_at,
            origin__in=(Origin.FRIENDLY, Origin.PRACTICE),
            game=match.game,
            options=match.options,
            per_turn=match.per_turn,
            rated=match.rated,
        )
        .annotate(size=Count("seats"), shared=Count("seats", filter=Q(seats__player_id__in=players)))
        .filter(size=len(players), shared=len(players))
        .first()
    )
