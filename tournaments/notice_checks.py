"""Checks that a tournament's notice is still true just before it is sent, and updates the times in it."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from django.db.models import Min

from games.clocks import deadlines
from games.queries.match_state import awaited_seats
from notifications import outbox
from notifications.models import QueuedNotice
from tournaments import notice_sentences, notices
from tournaments.models import Entry, EntryStatus, Invitation, Round, RoundStatus
from tournaments.models.entries import Entries

Queued = Sequence[QueuedNotice]


def round_is_running(queued: Queued, now: datetime) -> Iterator[QueuedNotice]:
    """Nobody is told of a round that is over, or of a tournament that they have left, before the mail can leave."""
    rounds = Round.objects.filter(pk__in={int(notice.about) for notice in queued}, status=RoundStatus.RUNNING)
    running = rounds.only("tournament", "ends_at").in_bulk()
    entries = Entry.objects.entered().filter(
        tournament__in=rounds.values("tournament"), player__in={notice.user_id for notice in queued}
    )
    still_in = set(entries.values_list("tournament", "player"))
    for notice in queued:
        played = running.get(int(notice.about))
        if played and (played.tournament_id, notice.user_id) in still_in:
            outbox.change_values(notice, end=played.ends_at or "")
            yield notice


def still_invited(queued: Queued, now: datetime) -> Iterator[QueuedNotice]:
    """Drop invitations that were revoked or answered. One that was renewed before it was sent goes only once."""
    latest = {(notice.about, notice.address): notice for notice in queued}
    for notice in latest.values():
        invitation = _open_invitation(notice)
        if invitation is None or invitation.tournament.is_over:
            continue
        tournament = invitation.tournament
        outbox.change_values(notice, event=tournament.name, start=tournament.starts_at)
        if isinstance(invitation, Invitation):
            notice.path = notices.invitation_path(tournament, invitation.code)
        if not tournament.is_coming:
            notice.template = notice_sentences.INVITED_LATE
        yield notice


def not_checked_in(queued: Queued, now: datetime) -> Iterator[QueuedNotice]:
    for notice in queued:
        entry = _entry_of(notice).holding().filter(checked_in_at=None).first()
        if entry and entry.tournament.is_coming and entry.tournament.check_in:
            notice.deadline = entry.tournament.starts_at
            outbox.change_values(notice, start=entry.tournament.starts_at)
            yield notice


def still_to_move(queued: Queued, now: datetime) -> Iterator[QueuedNotice]:
    for notice in queued:
        tournament_id, player_id = notice.about.split(":")
        seats = awaited_seats().filter(player_id=int(player_id), match__fixture__round__tournament=tournament_id)
        if seats.exists():
            earliest = seats.aggregate(earliest=Min("deadline"))["earliest"]
            notice.act_by = deadlines.moment(earliest) if earliest else None
            yield notice


def _open_invitation(notice: QueuedNotice) -> Entry | Invitation | None:
    if not notice.address:
        return _entry_of(notice).filter(status=EntryStatus.INVITED).first()
    tournament_id = notice.about.split(":")[0]
    unused = Invitation.objects.filter(tournament=tournament_id, email=notice.address, used_by=None)
    return unused.select_related("tournament").first()


def _entry_of(notice: QueuedNotice) -> Entries:
    tournament_id, player_id = notice.about.split(":")
    return Entry.objects.filter(tournament=tournament_id, player=int(player_id)).select_related("tournament")
