"""Receives signals. When the apps below send one, matches may be locked, so a note is left for the director."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import accounts_banned, accounts_closed, player_blocked
from foundation.jobs.hints import hint
from games import signals
from notifications import outbox
from notifications.chat.news import Audience, News, news_requested
from tournaments import notice_checks, notices
from tournaments.actions import calendars, rulings
from tournaments.actions.entering import entries
from tournaments.chat_news import events as event_news
from tournaments.chat_news import seasons as season_news
from tournaments.director import large_rounds
from tournaments.locking import DIRECTOR
from tournaments.models import Entry, Fixture, Invitation, Note, Regular, Round, Status, Tournament
from tournaments.policy import access
from tournaments.signals import round_pending

outbox.check(notices.ROUND_IS_RUNNING)(notice_checks.round_is_running)
outbox.check(notices.STILL_INVITED)(notice_checks.still_invited)
outbox.check(notices.NOT_CHECKED_IN)(notice_checks.not_checked_in)
outbox.check(notices.STILL_TO_MOVE)(notice_checks.still_to_move)


@receiver(news_requested)
def news_of_tournaments(audience: Audience, now: datetime, **_: Any) -> list[News]:
    return event_news.news_for(audience, now) + season_news.news_for(audience, now)


@receiver(round_pending)
def complete_large_round(tournament: Tournament, now: datetime, **_: Any) -> None:
    large_rounds.complete(tournament, now)


@receiver(signals.results_changed)
def note_results(match_ids: list[str], **_: Any) -> None:
    _leave_notes(Round.objects.filter(fixtures__in=match_ids).order_by().values_list("tournament", flat=True))


@receiver(signals.event_matches_requested)
def matches_of_event(tournament_id: str, viewer: access.Viewer, **_: Any) -> Iterable[str]:
    if not tournament_id.isalnum():
        return []
    event = access.visible_to(viewer).filter(pk=tournament_id)
    return Fixture.objects.filter(round__tournament__in=event).values_list("match", flat=True)


@receiver(signals.ranks_proposed)
def keep_redrawn_rounds_void(match_id: str, **_: Any) -> None:
    rulings.check_not_redrawn(match_id)


@receiver(signals.outage_ended)
def note_outage(lost: timedelta, **_: Any) -> None:
    checking_in = Q(status=Status.REGISTRATION, check_in__isnull=False)
    timed = Tournament.objects.filter(Q(status=Status.RUNNING) | checking_in)
    _leave_notes(timed.values_list("pk", flat=True), lost.total_seconds())


@receiver([accounts_closed, accounts_banned])
def note_lost_players(users: list[User], **_: Any) -> None:
    held = Entry.objects.filter(player__in=users, tournament__finished_at=None)
    _leave_notes(held.values_list("tournament", flat=True))


@receiver(player_blocked)
def decline_invitations(by: User, blocked: User, now: datetime, **_: Any) -> None:
    entries.decline_invitations_from(blocked, by, now)


@receiver(accounts_closed)
def forget_invitations(users: list[User], **_: Any) -> None:
    Invitation.objects.filter(used_by__in=users).delete()  # each holds an address and a real name


@receiver(accounts_closed)
def forget_regulars(users: list[User], **_: Any) -> None:
    Regular.objects.filter(player__in=users).delete()


@receiver(accounts_closed)
def end_calendar_feeds(users: list[User], **_: Any) -> None:
    calendars.turn_off(users)


def _leave_notes(tournament_ids: Iterable[str], lost: float = 0) -> None:
    if notes := [Note(tournament_id=tournament_id, lost=lost) for tournament_id in set(tournament_ids)]:
        Note.objects.bulk_create(notes)
        hint(DIRECTOR)
