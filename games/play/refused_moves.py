"""Moves that the API refused: they count towards a limit, and a bot's latest are kept for its owner."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime

from accounts.models import User
from foundation.db import sql
from foundation.http import rate_limits
from foundation.refusals import Refusal
from games.models import Match, RefusedMove
from games.play.moves import SubmittedMove

KEPT = 50
LONGEST_ACTION = 300


@dataclass(frozen=True)
class ShownRefusal:
    """While `withheld`, it has no `action` or `detail`."""

    at: datetime
    code: str
    match: Match | None
    turn: int | None
    withheld: bool
    action: str = ""
    detail: str = ""


def note(player: User, refused: Collection[tuple[SubmittedMove | None, Refusal]], now: datetime) -> list[Refusal]:
    """What to answer to each: its own refusal or, past the limit, a 429. An offer is None if it could not be read."""
    answers, rows = [], []
    for offer, refusal in refused:
        try:
            rate_limits.spend("refused_moves", player)
        except Refusal as throttled:
            answers.append(throttled)
        else:
            answers.append(refusal)
            rows.append(_row(player, offer, refusal, now))
    if rows and player.owner_id:
        RefusedMove.objects.bulk_create(rows[-KEPT:])
        log = RefusedMove.objects.filter(player=player)
        log.filter(pk__in=log.order_by("-pk").values("pk")[KEPT:]).delete()
    return answers


def shown_to_owner(bot: User) -> list[ShownRefusal]:
    """Newest first. Until a match is over, its moves are withheld from an owner who plays in it or is staff."""
    assert bot.owner is not None
    rows = list(RefusedMove.objects.filter(player=bot).order_by("-pk")[:KEPT])
    matches = Match.objects.filter(pk__in={row.match_id for row in rows})
    involved = matches if bot.owner.is_superuser else matches.filter(seats__player=bot.owner)
    secret = {match.pk for match in involved if not match.is_over}
    secret.update(involved.sealed().values_list("pk", flat=True))
    by_id = {match.pk: match for match in matches}
    shown = []
    for row in rows:
        withheld = ShownRefusal(row.at, row.code, by_id.get(row.match_id), row.turn, withheld=True)
        if row.match_id in secret:
            shown.append(withheld)
        else:
            shown.append(replace(withheld, withheld=False, action=row.action, detail=row.detail))
    return shown


def _row(player: User, offer: SubmittedMove | None, refusal: Refusal, now: datetime) -> RefusedMove:
    row = RefusedMove(player=player, code=refusal.code, detail=refusal.detail, at=now)
    # A move sent to the wrong match was meant for another one, and we cannot tell who plays in that.
    if offer and refusal.status in (409, 422):
        action = sql.to_json(offer.action)
        row.match_id, row.turn = offer.match_id, offer.turn
        row.action = action if len(action) <= LONGEST_ACTION else f"{action[:LONGEST_ACTION]}…"
    return row
