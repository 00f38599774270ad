"""Working out par: how each level of house bot does in the entrant's seat, on every deal that has been dealt."""

from datetime import datetime

from django.db import transaction

from foundation.jobs import due
from foundation.jobs.hints import hint
from games.catalogue import LEVELS, rules_of
from games.play import par
from tournaments.locking import DIRECTOR
from tournaments.models import Note, RoundDeal

JOB = "tournaments.play_par"


def work(now: datetime) -> bool:
    return due.work_through(RoundDeal.objects.all(), _play, now)


def _play(deal_id: str) -> None:
    """It always comes out the same, so two workers may do it at once."""
    stored = RoundDeal.objects.select_related("deal", "round__tournament").get(pk=deal_id)
    tournament, seat = stored.round.tournament, stored.seat
    stage = tournament.stage_settings[stored.round.stage]
    outcomes, moves = {}, {}
    for level in LEVELS:
        levels = [stage.rivals] * stage.table_size
        levels[seat] = level
        played = par.play(stored.deal, rules_of(tournament.game), tournament.options, levels)
        outcomes[level] = [played.result.ranks[seat], played.result.scores[seat]]
        moves[level] = played.moves[seat]
    with transaction.atomic():
        RoundDeal.objects.filter(pk=deal_id).update(par=outcomes, par_moves=moves, wake_at=None)
        Note.objects.create(tournament=tournament)
        hint(DIRECTOR)
