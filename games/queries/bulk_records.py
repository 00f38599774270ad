"""Choosing many matches at once, and their records."""

from collections.abc import Iterator, Sequence

import msgspec
from django.contrib.auth.models import AnonymousUser
from django.db.models import Q

from accounts import names
from accounts.models import User
from games.models import Match
from games.models.matches import MatchQuerySet
from games.queries import archives
from games.signals import event_matches_requested

PART = 25  # records; a download holds a thread for only one part at a time


def matches_chosen(
    viewer: User | AnonymousUser, *, tournament: str | None = None, player: str | None = None, game: str | None = None
) -> MatchQuerySet:
    """Those that the viewer may find in a list. A tournament that they may not see is like an unknown one."""
    matches = Match.objects.listed_for(viewer.pk)
    if tournament:
        of_event = Q(pk__in=[])
        for _, match_ids in event_matches_requested.send(None, tournament_id=tournament, viewer=viewer):
            of_event |= Q(pk__in=match_ids)
        matches = matches.filter(of_event)
    if player:
        matches = matches.filter(seats__player__folded_name=names.fold(player))
    if game:
        matches = matches.filter(game=game)
    return matches


def as_lines(match_ids: Sequence[str]) -> Iterator[bytes]:
    """Their records, one a line, in parts. No query is open between two parts."""
    for start in range(0, len(match_ids), PART):
        yield msgspec.json.Encoder().encode_lines(archives.records_of(match_ids[start : start + PART]))
