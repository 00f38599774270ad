"""Giving out a tournament's places, in bulk: to the field while there is room, then to the waiting list.

The caller holds the tournament's lock and has checked who may ask.
"""

from collections.abc import Sequence
from datetime import datetime

from accounts import blocks
from accounts.models import Kind, User
from tournaments import notices
from tournaments.director import forfeits, rounds, seeding
from tournaments.models import Entry, EntryStatus, Status, Tournament
from tournaments.policy import access, admission, capacity
from tournaments.queries import duplicates


def give(tournament: Tournament, players: Sequence[User], status: EntryStatus, now: datetime) -> list[Entry]:
    """Make or renew these players' entries. Those for whom there is no room go on the waiting list.

    Nobody who has blocked the organiser is invited.
    """
    access.check_not_over(tournament)
    if status == EntryStatus.INVITED:
        unwilling = blocks.blockers_of(tournament.organiser)
        players = [player for player in players if player.owner_or_own_id not in unwilling]
    room = capacity.room_in(tournament) if status == EntryStatus.ENTERED else len(players)
    entries = [
        Entry(
            tournament=tournament,
            player=player,
            status=status if position < room else EntryStatus.WAITING,
            entered_at=now,
            checked_in_at=now if _is_checked_in_at_once(tournament, player, now) else None,
        )
        for position, player in enumerate(players)
    ]
    entered = [entry for entry in entries if entry.status == EntryStatus.ENTERED]
    if entered and tournament.status == Status.RUNNING:
        seeding.seed_latecomers(tournament, entered, now)
    Entry.objects.bulk_create(
        entries,
        batch_size=2000,
        update_conflicts=True,
        unique_fields=["tournament", "player"],
        update_fields=[
            "status",
            "entered_at",
            "checked_in_at",
            "seed",
            "rating",
            "deviation",
            "removed",
            "banned",
            "is_substitute",
        ],
    )
    if status == EntryStatus.INVITED:
        notices.invited(tournament, players, now)
    elif entered:
        rounds.after_change(tournament, now)
    return entries


def _is_checked_in_at_once(tournament: Tournament, player: User, now: datetime) -> bool:
    """A guest who is entered during check-in is standing at the organiser's desk."""
    if player.kind == Kind.GUEST:
        return admission.is_checking_in(tournament, now)
    return player.kind == Kind.HOUSE and bool(tournament.check_in)


def promote(tournament: Tournament, now: datetime, *, only_checked_in: bool = False) -> None:
    """Before the start, fill any room from the waiting list, longest wait first."""
    if not tournament.is_coming:
        return
    waiting = tournament.entries.filter(status=EntryStatus.WAITING, player__is_active=True).select_related("player")
    room = capacity.room_in(tournament)
    if only_checked_in:
        notices.passed_over(tournament, [entry.player for entry in waiting[:room] if not entry.checked_in_at], now)
        waiting = waiting.exclude(checked_in_at=None)
    if promoted := list(waiting[:room]):
        tournament.entries.filter(pk__in=[entry.pk for entry in promoted]).update(status=EntryStatus.ENTERED)
        notices.promoted(tournament, [entry.player for entry in promoted], now)


def take_away(
    tournament: Tournament, entry: Entry, status: EntryStatus, now: datetime, *, removed: bool = False
) -> None:
    """The player's open seats are forfeited, and before the start the place goes to whoever waits.

    `removed` says that a manager withdrew them. Someone who leaves a duplicate stage by choice keeps their deals.
    """
    held_a_place = entry.status == EntryStatus.ENTERED
    entry.status, entry.removed, entry.banned = status, removed, False
    entry.save(update_fields=["status", "removed", "banned"])
    if duplicates.running_round(tournament):
        if removed or status != EntryStatus.WITHDRAWN:
            forfeits.forfeit_seats(tournament, [entry.player], now)
    elif held_a_place:
        forfeits.forfeit_seats(tournament, [entry.player], now)
        promote(tournament, now)
    if held_a_place or entry.seed:
        rounds.after_change(tournament, now)
