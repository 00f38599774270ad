"""From matches on the site to results in a ledger, each exactly once."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import Prefetch
from django.utils import timezone

from accounts.models import User
from foundation import failures
from foundation.jobs.due import work_through
from foundation.jobs.hints import hint
from games.models import Ending, Forfeit, Match, Origin, Seat, Status
from ratings.ledger import writing
from ratings.ledger.lengths import length_of
from ratings.ledger.players import players_of
from ratings.ledger.preview import Preview, preview
from ratings.ledger.proposals import Amendment, Proposal
from ratings.ledger.repeat_limits import circle_of
from ratings.models import Exclusion, Notice, Result

logger = logging.getLogger(__name__)

RECORD = "ratings.record"
MOST_AT_ONCE = 100


class Verdict(NamedTuple):
    match: Match
    ranks: Sequence[int]
    exclusion: str = ""


def note(match_ids: Sequence[str], now: datetime) -> None:
    if rated := Match.objects.filter(pk__in=match_ids, rated=True).values_list("pk", flat=True):
        Notice.objects.bulk_create([Notice(match_id=match_id, wake_at=now) for match_id in rated])
        hint(RECORD)


def record_due(now: datetime) -> bool:
    """Many notices to a transaction; if that fails, one at a time, so that a faulty match holds up no other."""
    due = list(Notice.objects.filter(wake_at__lte=now).order_by("pk").values_list("pk", flat=True)[:MOST_AT_ONCE])
    try:
        return bool(due) and record_noticed(due) and len(due) == MOST_AT_ONCE
    except Exception as error:
        if failures.is_database_down(error):
            raise
        logger.error("Rating a batch failed: %s", failures.describe(error))
        return work_through(Notice.objects.all(), lambda pk: record_noticed([pk]), now)


@transaction.atomic
def record_noticed(notice_ids: Sequence[int]) -> bool:
    """Says False if the ledgers are busy. Waiting for a rebuild would hold up the director, which shares this queue."""
    if not writing.try_to_lock_ledgers():
        return False
    notices = Notice.objects.filter(pk__in=notice_ids)
    over = Match.objects.filter(pk__in=notices.values("match"), rated=True, status__in=[Status.FINISHED, Status.VOID])
    seats = Prefetch("seats", Seat.objects.select_related("player"))
    record(map(verdict_on, over.prefetch_related(seats, "rulings").order_by("finished_at", "pk")))
    notices.delete()
    return True


def verdict_on(match: Match) -> Verdict:
    ranks = [seat.rank or 1 for seat in match.seats.all()]
    if match.status == Status.VOID:
        return Verdict(match, ranks, Exclusion.VOID)
    return Verdict(match, ranks, Exclusion.ABANDONED if was_abandoned(match) and not match.rulings.all() else "")


def was_abandoned(match: Match) -> bool:
    """Whether clocks ended the match before two seats had moved. A resignation always counts as a loss."""
    seats = match.seats.all()
    timed_out = (
        match.ending == Ending.LIMIT
        or any(seat.forfeit in (Forfeit.ABSENT, Forfeit.OUT_OF_TIME) for seat in seats)
        or (match.ending == Ending.PLAYED and any(seat.timeouts for seat in seats))
    )
    return timed_out and sum(seat.own_moves > 0 for seat in seats) < 2


def record(verdicts: Iterable[Verdict]) -> None:
    """Add each match to its ledger, or amend its result if it is there. The caller holds the lock."""
    by_game: defaultdict[str, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        if verdict.match.started_at:
            by_game[verdict.match.game].append(verdict)
    for game, found in by_game.items():
        book = writing.locked_ledger(game)
        earlier = {result.match_id: result for result in Result.objects.filter(match__in=[v.match for v in found])}
        for match, ranks, exclusion in found:
            if match.pk in earlier:
                writing.amend(book, earlier[match.pk], ranks, exclusion)
        if new := [verdict for verdict in found if verdict.match.pk not in earlier]:
            players = players_of({user.pk for table in tables_of(new) for user in table})
            writing.append(book, results_of(new, players))


def tables_of(verdicts: Sequence[Verdict]) -> list[list[User]]:
    return [[seat.player for seat in verdict.match.seats.all() if seat.player] for verdict in verdicts]


def results_of(verdicts: Sequence[Verdict], players: Mapping[int, int]) -> list[Result]:
    """`players` gives the player of each account."""
    return [
        Result(
            ledger_id=match.game,
            match=match,
            label=match.pk,
            played_at=match.finished_at or match.created_at,
            players=[players[user.pk] for user in table],
            ranks=list(ranks),
            length=length_of(match.game, len(table), match.options),
            exclusion=exclusion,
            circle=circle_of(table) if is_limited(match, table) else "",
        )
        for (match, ranks, exclusion), table in zip(verdicts, tables_of(verdicts), strict=True)
    ]


def is_limited(match: Match, table: Sequence[User]) -> bool:
    """Whether a limit on repeats applies. Approved bots do not choose their opponents in the queue."""
    if match.origin == Origin.QUEUE and all(user.is_approved_bot for user in table):
        return False
    return match.friendly


def preview_ruling(match: Match, ranks: Sequence[int] | None) -> Preview:
    """Who would move if the match were given these ranks, one for each seat, or with None voided. Changes nothing."""
    return preview_rulings(match, {match.pk: ranks})


def preview_rulings(match: Match, ranks_by_match: Mapping[str, Sequence[int] | None]) -> Preview:
    """The same for several rulings at once, on this match and on others of its tournament."""
    rated = Match.objects.filter(rated=True).prefetch_related("seats__player", "rulings").in_bulk(list(ranks_by_match))
    if not rated:
        return Preview([], 0)
    verdicts = []
    for match_id, ranks in ranks_by_match.items():
        if match_id not in rated:  # as in a duplicate stage, though the stages after it are rated
            continue
        ruled = rated[match_id]
        ruled.finished_at = ruled.finished_at or timezone.now()  # a ruling ends a match that is being played
        if ranks:
            verdicts.append(Verdict(ruled, ranks))
        else:
            verdicts.append(verdict_on(ruled)._replace(exclusion=Exclusion.VOID))
    return preview(_proposal(match.game, verdicts))


def _proposal(game: str, verdicts: Sequence[Verdict]) -> Proposal:
    """What `record` would do with these verdicts."""
    proposal, new = Proposal(game), []
    earlier = dict(Result.objects.filter(match__in=[v.match for v in verdicts]).values_list("match", "pk"))
    for verdict in verdicts:
        if verdict.match.pk in earlier:
            proposal.amended[earlier[verdict.match.pk]] = Amendment(str(verdict.exclusion), list(verdict.ranks))
        elif verdict.match.started_at:
            new.append(verdict)
    players = proposal.players_of(user for table in tables_of(new) for user in table)
    proposal.appended = [writing.entry_of(result)._replace(id=0) for result in results_of(new, players)]
    return proposal
