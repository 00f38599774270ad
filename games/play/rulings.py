"""Overruling a match. Who may do so is for the caller to check."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.http import long_poll
from foundation.refusals import Refusal
from games import signals, topics
from games.models import Dispute, Ending, Match, Ruling, Seat, Status
from games.queries.match_state import match_with_id
from games.referee import resolving, store
from games.rules.contract import ranks_of

MAX_REASON = 500


def checked_ranks(ranks: Sequence[int], seats: int) -> list[int]:
    """The ranks, checked and numbered as shared places: 1, 1, 2 becomes 1, 1, 3."""
    if len(ranks) != seats or not all(1 <= rank <= seats for rank in ranks):
        detail = _("Give one rank from 1 to %(seats)d for each of the %(seats)d seats.")
        raise Refusal(422, "invalid_ranks", detail % {"seats": seats})
    return list(ranks_of([-rank for rank in ranks]))


def seats_if_stopped(match_id: str) -> list[Seat]:
    """With the scores and tiebreaks that a ruling would leave them. They are not saved."""
    seats = list(Seat.objects.filter(match=match_id))
    if result := store.result_so_far(match_id, len(seats)):
        for seat, score, tiebreak in zip(seats, result.scores, result.tiebreaks, strict=True):
            seat.score, seat.tiebreak = score, tiebreak
    return seats


@transaction.atomic
def rule(
    match_id: str,
    ranks: Sequence[int] | None,
    reason: str,
    by: User | None,
    now: datetime,
    *,
    scores: Sequence[int] | None = None,
) -> bool:
    """Set the ranks, or with None void the match, stopping it if need be. False if that ruling already stands.

    `scores`, which the caller has checked, replace those that were typed in for a match with real cards.
    """
    match = match_with_id(match_id)
    if match.started_at is None:
        raise Refusal(409, "not_started", _("This match never had all its players, so there is nothing to rule on."))
    if not 0 < len(reason := reason.strip()) <= MAX_REASON:
        raise Refusal(422, "reason_needed", _("A ruling needs a reason of at most 500 characters."))
    places = None if ranks is None else checked_ranks(ranks, match.seats.count())
    resolving.stop([match_id], now)
    match = Match.objects.select_for_update(no_key=True).get(pk=match_id)
    if places:
        signals.ranks_proposed.send(Match, match_id=match_id)
    same_scores = scores is None or list(scores) == list(match.seats.values_list("score", flat=True))
    if same_scores and (standing := match.rulings.last()) and (standing.ranks, standing.reason) == (places, reason):
        return False
    for number, rank in enumerate(places or ()):
        Seat.objects.filter(match=match, number=number).update(rank=rank)
    _hand_down([match_id], places, reason, by, now)
    for number, score in enumerate(scores or ()):
        Seat.objects.filter(match=match, number=number).update(score=score)
    return True


@transaction.atomic
def void_all(match_ids: list[str], reason: str, by: User | None, now: datetime) -> None:
    """Void matches that have been dealt. Thousands take only a few statements."""
    resolving.stop(match_ids, now)
    _hand_down(match_ids, None, reason, by, now)


def _hand_down(match_ids: list[str], places: list[int] | None, reason: str, by: User | None, now: datetime) -> None:
    rulings = [Ruling(match_id=match_id, by=by, ranks=places, reason=reason, made_at=now) for match_id in match_ids]
    Ruling.objects.bulk_create(rulings, batch_size=2000)
    # The referee has ended the hosted ones already.
    blank_sheets = Match.objects.filter(pk__in=match_ids, hosted=False, finished_at=None)
    Seat.objects.filter(match__in=blank_sheets).update(score=0, tiebreak=0)
    blank_sheets.update(ending=Ending.RULING, finished_at=now)
    Match.objects.filter(pk__in=match_ids).update(status=Status.VOID if places is None else Status.FINISHED)
    Dispute.objects.filter(match__in=match_ids, settled_at=None).update(settled_at=now)
    long_poll.wake(map(topics.of_match, match_ids))
    signals.results_changed.send(Match, match_ids=match_ids, now=now)
