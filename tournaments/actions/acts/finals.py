"""Inviting and seeding players by a season's table, as for its final."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec import Meta

from accounts.models import User
from foundation.refusals import Refusal
from tournaments.actions.acts.definition import Wording, organiser_act
from tournaments.actions.entering import roster_judge, rosters
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Tournament
from tournaments.policy import seasons
from tournaments.queries.seasons import table_of

MOST_PLACES = roster_judge.MOST_INVITATIONS


@organiser_act(
    kind=ActKind.INVITE_FROM_SEASON,
    summary="Invite the top of a season's table",
    body_name="SeasonInvitation",
    wording=Wording(
        title=gettext_lazy("Invite from a season"),
        explanation=gettext_lazy(
            "It goes by the table as it stands now. All who share the last of these places are included. "
            "Guests, and anyone whom staff add, are entered without being asked."
        ),
        button=gettext_lazy("Invite"),
        done=gettext_lazy("They are on the list."),
        unneeded=gettext_lazy("They were on the list already."),
        in_log=gettext_lazy("The top %(top)s of “%(season_name)s”."),
    ),
)
def invite_from_season(
    tournament: Tournament, intent: Intent, act: Act, season: str, top: Annotated[int, Meta(ge=1, le=MOST_PLACES)]
) -> bool:
    """Invite those in the first `top` places, as a roster would. `left_out` counts those who cannot play here."""
    _check_coming(tournament)
    source = seasons.season_in_field(season)
    qualified = [row.player for row in table_of(source) if row.rank <= top]
    if not qualified:
        raise Refusal(409, "empty_table", _("No event of that season has finished yet."), field="season")
    accounts = User.objects.in_bulk(qualified)
    rows = rosters.invite_accounts(tournament, act, intent.by, [accounts[player] for player in qualified])
    added = [row for row in rows if row.outcome in roster_judge.NEW]
    left_out = [row for row in rows if row.outcome == "refused"]
    if left_out and not added:
        detail = _("Nobody new could be invited. %(name)s: %(reason)s")
        raise Refusal(409, "not_invited", detail % {"name": left_out[0].name, "reason": left_out[0].detail})
    act.details = {"season": source.pk, "season_name": source.name, "top": top}
    act.details |= {"players": len(added), "left_out": len(left_out)}
    return bool(added)


@organiser_act(
    kind=ActKind.SEED_FROM_SEASON,
    summary="Seed by a season's table",
    body_name="SeasonSeeding",
    wording=Wording(
        title=gettext_lazy("Seed from a season"),
        explanation=gettext_lazy(
            "At the start, players are seeded in the order of the season's table, and those who are not in it follow. "
            "Seeds that you set by hand come first."
        ),
        button=gettext_lazy("Save"),
        done=gettext_lazy("The seeding is saved."),
    ),
)
def seed_from_season(tournament: Tournament, intent: Intent, act: Act, season: str | None) -> bool:
    """Seed by the season's table as it stands at the start, so later entrants count too. Null takes that back."""
    _check_coming(tournament)
    source = None if season is None else seasons.season_in_field(season)
    if source == tournament.seeded_from:
        return False
    tournament.seeded_from = source
    act.details = {"season": source.pk, "season_name": source.name} if source else {}
    return True


def _check_coming(tournament: Tournament) -> None:
    if not tournament.is_coming:
        raise Refusal(409, "already_started", _("A season's table can be used only before the tournament starts."))
