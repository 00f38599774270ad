"""The director: starts tournaments and follows each round with the next, whenever a timer or a note asks."""

from datetime import datetime

from django.db.models import Q

from foundation.jobs import due
from games.clocks import outages
from games.models import Ruling
from tournaments import notices
from tournaments.director import drawing, lost_time, pauses, places, rounds, starting
from tournaments.locking import changing
from tournaments.models import Note, Status, Tournament
from tournaments.policy import admission

AT_ONCE = 5  # few, since all are given the same `now` and clocks start from it


def direct_due(now: datetime) -> bool:
    """Says whether more may be due."""
    if outages.clock_time(now) != now.timestamp():  # timers have yet to be moved for an outage or a jump of the clock
        return False
    # A tournament that is failing keeps its timer, which spaces out its retries.
    if noted := set(Note.objects.values_list("tournament", flat=True).distinct()):
        asleep = Q(wake_at=None) | Q(wake_at__gt=now, failures=0)
        Tournament.objects.filter(asleep, pk__in=noted).update(wake_at=now)
    return due.work_through(Tournament.objects.all(), lambda pk: direct(pk, now), now, limit=AT_ONCE)


def direct(tournament_id: str, now: datetime) -> None:
    """Do whatever the tournament needs by now. Harmless at any time."""
    tournament = Tournament.objects.get(pk=tournament_id)
    drawing.prepare_next_round(tournament)
    if tournament.starts_at <= now:
        drawing.prepare_first_round(tournament)
    with changing(tournament, now):
        # Take the notes before reading results, so that a result that comes later still has its note.
        if lost := lost_time.take_notes(tournament.notes.all()):
            lost_time.give_back(tournament, lost, now)
        if tournament.is_coming:
            _prepare(tournament, now)
        elif tournament.status == Status.RUNNING:
            if rounds.drop_closed_accounts(tournament, now) or _draft_is_outdated(tournament):
                rounds.redraw_draft(tournament, now)
            was_paused = pauses.end_overdue(tournament, now)
            rounds.publish_if_overdue(tournament, now)
            rounds.advance(tournament, now, held_up=was_paused)
        elif tournament.status == Status.FINISHED:
            rounds.after_change(tournament, now)


def _prepare(tournament: Tournament, now: datetime) -> None:
    if tournament.status == Status.REGISTRATION and tournament.starts_at <= now:
        starting.start_on_time(tournament, now)
        return
    if rounds.drop_closed_accounts(tournament, now):
        places.promote(tournament, now)
    if admission.is_checking_in(tournament, now) and not tournament.check_in_announced:
        tournament.check_in_announced = True
        notices.check_in_opened(tournament, now)


def _draft_is_outdated(tournament: Tournament) -> bool:
    """Whether a ruling was made after the draft was drawn, as from the ratings' admin pages."""
    draft = tournament.rounds.draft()
    rulings = Ruling.objects.filter(match__fixture__round__tournament=tournament)
    return draft is not None and rulings.filter(made_at__gt=draft.drawn_at).exists()
