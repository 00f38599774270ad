"""Entering the result of a match that the site does not host. Who may do so is for the caller to check."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import permutations
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from foundation.http import long_poll
from foundation.refusals import Refusal
from games import signals, topics
from games.catalogue import offering_of
from games.models import Ending, Forfeit, Match, Seat, Status
from games.play.rulings import checked_ranks
from games.queries.match_state import match_with_id
from games.rules.contract import ranks_of

LARGEST_SCORE = 10**9


class Sheet(NamedTuple):
    """A result, seat by seat."""

    ranks: list[int]
    scores: list[int] | None  # None: only places were given

    def agrees_with(self, other: "Sheet") -> bool:
        """Places alone agree with any scores that give those places."""
        same_scores = self.scores is None or other.scores is None or self.scores == other.scores
        return self.ranks == other.ranks and same_scores

    def with_leavers_last(self, seats: Sequence[Seat]) -> "Sheet":
        """Those who have forfeited share the last place."""
        merits = [-len(seats) - 1 if seat.forfeit else -rank for seat, rank in zip(seats, self.ranks, strict=True)]
        return Sheet(list(ranks_of(merits)), self.scores)


def checked_sheet(game: str, seats: int, ranks: Sequence[int] | None, scores: Sequence[int] | None) -> Sheet:
    """Refuses a result that the game cannot have."""
    sheet = _sheet_of(ranks, scores, seats)
    if sheet.scores is None:
        return sheet
    scoring = offering_of(game).scoring
    total = sum(sheet.scores)
    if scoring.sums_to_zero and total != 0:
        detail = _("In this game the scores add up to zero, and these add up to %(sum)d.")
        raise Refusal(422, "invalid_scores", detail % {"sum": total})
    if not scoring.may_be_negative and min(sheet.scores) < 0:
        raise Refusal(422, "invalid_scores", _("In this game no score is below zero."))
    for (rank, score), (other_rank, other_score) in permutations(zip(sheet.ranks, sheet.scores, strict=True), 2):
        if score > other_score and rank >= other_rank:
            raise Refusal(422, "invalid_ranks", _("The places do not fit the scores: a higher score goes ahead."))
        if score == other_score and rank != other_rank and not scoring.splits_ties:
            raise Refusal(422, "invalid_ranks", _("In this game equal scores share a place."))
    return sheet


def check_not_hosted(match: Match) -> None:
    if match.hosted:
        raise Refusal(409, "hosted", _("This match is played on the site, which keeps its result."))


def locked_sheet(match_id: str) -> Match:
    """Call it in a transaction."""
    check_not_hosted(match_with_id(match_id))
    return Match.objects.select_for_update(no_key=True).get(pk=match_id)


@transaction.atomic
def enter_result(match_id: str, ranks: Sequence[int] | None, scores: Sequence[int] | None, now: datetime) -> bool:
    """Finish the match; False if it has this result already. To correct a result, make a ruling.

    With no ranks, the highest score wins. With no scores, every seat has 0.
    """
    match = locked_sheet(match_id)
    seats = list(match.seats.all())
    sheet = _sheet_of(ranks, scores, len(seats)).with_leavers_last(seats)
    if match.status == Status.FINISHED and [(seat.rank, seat.score) for seat in seats] == _by_seat(sheet):
        return False
    if match.is_over:
        raise Refusal(409, "match_over", _("This match is over."))
    _finish(match, seats, sheet, Ending.PLAYED, now)
    return True


@transaction.atomic
def remove_seats(seat_ids: Iterable[int], now: datetime) -> None:
    """They forfeit, and the others play on. With fewer than two left, the match is over."""
    leaving = Seat.objects.filter(pk__in=list(seat_ids), forfeit="")
    playing = Match.objects.filter(pk__in=leaving.values("match"), hosted=False, status=Status.PLAYING)
    for match in playing.order_by("pk").select_for_update(no_key=True):
        match.reports.filter(by__in=leaving.filter(match=match).values("player")).delete()
        leaving.filter(match=match).update(forfeit=Forfeit.REMOVED)
        seats = list(match.seats.all())
        if sum(not seat.forfeit for seat in seats) < 2:
            _finish(match, seats, Sheet([1] * len(seats), None).with_leavers_last(seats), Ending.LAST_SEAT, now)


def _finish(match: Match, seats: list[Seat], sheet: Sheet, ending: Ending, now: datetime) -> None:
    for seat, (rank, score) in zip(seats, _by_seat(sheet), strict=True):
        seat.rank, seat.score, seat.tiebreak = rank, score, 0
    Seat.objects.bulk_update(seats, ["rank", "score", "tiebreak"])
    Match.objects.filter(pk=match.pk).update(status=Status.FINISHED, ending=ending, finished_at=now)
    long_poll.wake([topics.of_match(match.pk)])
    signals.results_changed.send(Match, match_ids=[match.pk], now=now)


def _by_seat(sheet: Sheet) -> list[tuple[int, int]]:
    return list(zip(sheet.ranks, sheet.scores or [0] * len(sheet.ranks), strict=True))


def _sheet_of(ranks: Sequence[int] | None, scores: Sequence[int] | None, seats: int) -> Sheet:
    if scores is None:
        return Sheet(checked_ranks(ranks or [], seats), None)
    if len(scores) != seats or any(abs(score) > LARGEST_SCORE for score in scores):
        detail = _("Give one score, no larger than a billion, for each of the %(seats)d seats.")
        raise Refusal(422, "invalid_scores", detail % {"seats": seats})
    places = list(ranks_of(list(scores))) if ranks is None else checked_ranks(ranks, seats)
    return Sheet(places, list(scores))
