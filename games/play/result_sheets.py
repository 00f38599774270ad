"""Entering the result of a match that the site does not host. Who may do so is for the caller to check."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from foundation.http import long_poll
from foundation.refusals import Refusal
from games import signals, topics
from games.models import Ending, Match, Seat, Status
from games.play.rulings import checked_ranks
from games.queries.match_state import match_with_id
from games.rules.contract import ranks_of

LARGEST_SCORE = 10**9


@transaction.atomic
def enter_result(match_id: str, ranks: Sequence[int] | None, scores: Sequence[int] | None, now: datetime) -> bool:
    """Finish the match; False if it has this result already. To correct a result, make a ruling.

    With no ranks, the highest score wins. With no scores, every seat has 0.
    """
    if match_with_id(match_id).hosted:
        raise Refusal(409, "hosted", _("This match is played on the site, which keeps its result."))
    match = Match.objects.select_for_update(no_key=True).get(pk=match_id)
    seats = list(match.seats.all())
    result = _checked_result(ranks, scores, len(seats))
    if match.status == Status.FINISHED and [(seat.rank, seat.score) for seat in seats] == result:
        return False
    if match.is_over:
        raise Refusal(409, "match_over", _("This match is over."))
    for seat, (rank, score) in zip(seats, result, strict=True):
        seat.rank, seat.score, seat.tiebreak = rank, score, 0
    Seat.objects.bulk_update(seats, ["rank", "score", "tiebreak"])
    Match.objects.filter(pk=match_id).update(status=Status.FINISHED, ending=Ending.PLAYED, finished_at=now)
    long_poll.wake([topics.of_match(match_id)])
    signals.results_changed.send(Match, match_ids=[match_id], now=now)
    return True


def _checked_result(ranks: Sequence[int] | None, scores: Sequence[int] | None, seats: int) -> list[tuple[int, int]]:
    """Each seat's rank and score."""
    if scores is None:
        places = checked_ranks(ranks or [], seats)
        return [(place, 0) for place in places]
    if len(scores) != seats or any(abs(score) > LARGEST_SCORE for score in scores):
        detail = _("Give one score, no larger than a billion, for each of the %(seats)d seats.")
        raise Refusal(422, "invalid_scores", detail % {"seats": seats})
    places = list(ranks_of(list(scores))) if ranks is None else checked_ranks(ranks, seats)
    return list(zip(places, scores, strict=True))
