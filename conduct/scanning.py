"""The search for patterns. It reads each rated result once, and opens cases. It punishes nobody."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Q

from accounts.models import Kind, User
from conduct import cases
from conduct.models import Bookmark, Case, CaseKind
from conduct.patterns import ABSENCES, PATTERNS, Finding, PlayedMatch, SeatResult
from games.models import Forfeit, Match, Origin, Seat, Status
from ratings.models import Result

RESULTS_AT_ONCE = 200
LATEST_MATCHES = 100  # of one player


def scan(now: datetime) -> bool:
    """Says whether more results may be unread. Results are added under one lock, so their ids come in order."""
    last_read = Bookmark.objects.values_list("last_result", flat=True).first() or 0
    results = dict(Result.objects.filter(pk__gt=last_read).order_by("pk").values_list("pk", "match")[:RESULTS_AT_ONCE])
    if not results:
        return False
    for player_id in _losers_in([match_id for match_id in results.values() if match_id]):
        _examine(player_id, now)
    Bookmark.objects.update_or_create(pk=1, defaults={"last_result": max(results)})
    return len(results) == RESULTS_AT_ONCE


def _losers_in(match_ids: Sequence[str]) -> set[int]:
    """The players whose seat in one of these matches could complete a pattern."""
    thrown = Q(forfeit=Forfeit.RESIGNED, own_moves=0)
    lost_a_friendly = Q(rank__gt=1, match__origin=Origin.FRIENDLY, player__kind=Kind.PERSON)
    seats = Seat.objects.filter(thrown | lost_a_friendly | Q(forfeit__in=ABSENCES), match__in=match_ids)
    return set(seats.filter(player__kind__in=[Kind.PERSON, Kind.BOT]).values_list("player", flat=True))


def _examine(player_id: int, now: datetime) -> None:
    matches = _latest_matches(player_id)
    for kind, find in PATTERNS.items():
        if any(find(matches)):
            _open_cases(kind, player_id, matches, now)


@transaction.atomic
def _open_cases(kind: CaseKind, player_id: int, matches: Sequence[PlayedMatch], now: datetime) -> None:
    """A match in a case that staff have closed does not count towards that pattern again."""
    cases.lock()
    closed = Case.objects.filter(kind=kind, player=player_id, closed_at__isnull=False)
    judged = set(closed.filter(matches__in=[match.id for match in matches]).values_list("matches", flat=True))
    for finding in PATTERNS[kind]([match for match in matches if match.id not in judged]):
        _add_to_case(kind, player_id, finding, now)


def _add_to_case(kind: CaseKind, player_id: int, finding: Finding, now: datetime) -> None:
    """Closing the losing account hides nothing, but once the winner's is closed there is nothing left to do."""
    if User.objects.filter(pk=finding.winner_id or player_id, closed_at=None).exists():
        case, _created = Case.objects.still_open().get_or_create(
            kind=kind, player_id=player_id, winner_id=finding.winner_id, defaults={"opened_at": now}
        )
        case.matches.add(*finding.match_ids)  # type: ignore[arg-type]  # ids will do


def _latest_matches(player_id: int) -> list[PlayedMatch]:
    """Those among the player's latest that are rated, finished and were dealt by the site. Latest first."""
    latest = Seat.objects.filter(player=player_id).order_by("-pk").values_list("match", flat=True)[:LATEST_MATCHES]
    counted = Match.objects.filter(pk__in=list(latest), rated=True, hosted=True, status=Status.FINISHED)
    matches = list(counted.order_by("-finished_at", "pk").values_list("pk", "origin", "started_at", "finished_at"))
    seats = Seat.objects.filter(match__in=[match[0] for match in matches]).exclude(player__kind=Kind.HOUSE)
    own, rivals = {}, defaultdict(list)
    for match_id, *columns in seats.values_list("match", "player", "player__kind", "rank", "forfeit", "own_moves"):
        seat = SeatResult._make(columns)
        if seat.player_id == player_id:
            own[match_id] = seat
        else:
            rivals[match_id].append(seat)
    return [PlayedMatch._make([*match, own[match[0]], rivals[match[0]]]) for match in matches]
