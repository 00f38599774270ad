"""What a tournament tells its people. Each occasion has a key, so nobody hears of it twice."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from accounts.models import User
from foundation.text.phrases import gettext_noop
from notifications import outbox
from notifications.categories import Category
from notifications.notice_text import Value
from notifications.outbox import Notice
from tournaments.models import Ending, EntryStatus, Invitation, Round, Table, Tournament

ROUND_IS_RUNNING = "tournaments.round_is_running"

ROUND = gettext_noop("Round %(number)s of “%(event)s” has started, and your table is ready.")
ROUND_UNTIL = gettext_noop("Round %(number)s of “%(event)s” has started, and your table is ready. It ends by %(end)s.")
BYE = gettext_noop("Round %(number)s of “%(event)s” has started. You have a bye.")
DRAFT = gettext_noop("Round %(number)s of “%(event)s” is drawn and waits for you to publish it.")
FINISHED = gettext_noop("“%(event)s” is over. You finished in place %(place)s of %(players)s.")
TOO_FEW = gettext_noop("“%(event)s” is cancelled, because too few players had entered by the start.")
CALLED_OFF = gettext_noop("“%(event)s” is cancelled. The organiser's reason: %(reason)s")
INVITED = gettext_noop("%(organiser)s invites you to play in “%(event)s”, which starts %(start)s.")
INVITED_TO_JOIN = gettext_noop(
    "%(organiser)s invites you to play in “%(event)s”, which starts %(start)s. Sign up, then enter by this link."
)
PROMOTED = gettext_noop("A place has come free in “%(event)s”, and it is yours. It starts %(start)s.")
CHECK_IN = gettext_noop("Check in for “%(event)s” before %(start)s, or you will lose your place.")
MISSED = gettext_noop("“%(event)s” has started without you, because you had not checked in.")
START_MOVED = gettext_noop("“%(event)s” now starts %(start)s.")
END_MOVED = gettext_noop("“%(event)s” will now end by %(end)s.")
PAUSE_ENDED = gettext_noop("The pause in “%(event)s” has ended by itself, after as long as the round's limit.")
TABLE_PAUSE_ENDED = gettext_noop(
    "The pause at table %(number)s of “%(event)s” has ended by itself, after as long as the round's limit."
)
MESSAGE = gettext_noop("From the organiser of “%(event)s”: %(text)s")
YOUR_MOVE = gettext_noop("The organiser of “%(event)s” reminds you that a table is waiting for your move.")
STARTS_SOON = gettext_noop("The organiser reminds you that “%(event)s” starts %(start)s.")
SUBSTITUTED = gettext_noop("You are in “%(event)s” as a substitute, from its next round.")
DISQUALIFIED = gettext_noop("You have been disqualified from “%(event)s”. The organiser's reason: %(reason)s")
RULED = gettext_noop("There is a ruling on a match of yours in “%(event)s”: %(reason)s")


def notice(tournament: Tournament, occasion: str, category: Category, template: str, **values: Value) -> Notice:
    shared: dict[str, Value] = {"event": tournament.name, "start": tournament.starts_at}
    path = tournament.get_absolute_url()
    return Notice(f"event:{tournament.pk}:{occasion}", category, template, shared | values, path)


def entrants(tournament: Tournament) -> list[int]:
    """The accounts that are in, and before the start those that wait."""
    entries = tournament.entries.entered() if tournament.started_at else tournament.entries.holding()
    return list(entries.values_list("player", flat=True))


def round_started(
    tournament: Tournament, played: Round, seated: Iterable[User], resting: Iterable[User], now: datetime
) -> None:
    ending = {"end": played.ends_at} if played.ends_at else {}
    for players, template in (seated, ROUND_UNTIL if ending else ROUND), (resting, BYE):
        news = notice(
            tournament, f"round:{played.pk}", Category.ROUND_STARTED, template, number=played.number, **ending
        )
        outbox.queue(replace(news, checked_by=ROUND_IS_RUNNING, about=str(played.pk)), _ids(players), now)


def draft_ready(tournament: Tournament, draft: Round, now: datetime) -> None:
    news = notice(tournament, f"draft:{draft.pk}", Category.EVENT_NEWS, DRAFT, number=draft.number)
    outbox.queue(news, [tournament.organiser_id], now)


def finished(tournament: Tournament, now: datetime) -> None:
    places = list(tournament.entries.exclude(place=None).values_list("player", "place", "status"))
    occasion = f"over:{now.timestamp():.0f}"  # a redraw can bring a second end
    news = notice(tournament, occasion, Category.EVENT_OVER, FINISHED, players=len(places))
    each = (
        (player, replace(news, values={**news.values, "place": place or 0}))
        for player, place, status in places
        if status == EntryStatus.ENTERED
    )
    outbox.queue_each(each, now)


def cancelled(tournament: Tournament, now: datetime) -> None:
    too_few = tournament.ending == Ending.TOO_FEW_CAME
    template = TOO_FEW if too_few else CALLED_OFF
    news = notice(tournament, "cancelled", Category.EVENT_OVER, template, reason=tournament.ending_note)
    outbox.queue(news, {*entrants(tournament), *([tournament.organiser_id] if too_few else [])}, now)


def invited(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    """A bot's owner is asked in its place."""
    news = notice(tournament, "invited", Category.INVITATION, INVITED, organiser=tournament.organiser.username)
    outbox.queue(news, {player.owner_id or player.pk for player in players}, now)


def invited_by_mail(tournament: Tournament, invitations: Sequence[Invitation], now: datetime) -> None:
    """Not while it is a draft, since the link would lead nowhere."""
    if tournament.private:
        return
    host = tournament.organiser
    news = notice(tournament, "invited", Category.INVITATION, INVITED_TO_JOIN, organiser=host.username)
    each = [(one.email, replace(news, path=f"{news.path}?invitation={one.code}")) for one in invitations]
    outbox.queue_for_addresses(each, now, host.language)


def promoted(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    news = notice(tournament, f"promoted:{tournament.version}", Category.EVENT_NEWS, PROMOTED)
    outbox.queue(news, _ids(players), now)


def check_in_opened(tournament: Tournament, now: datetime) -> None:
    pending = tournament.entries.holding().filter(checked_in_at=None)
    news = notice(tournament, f"check_in:{tournament.starts_at.timestamp():.0f}", Category.EVENT_NEWS, CHECK_IN)
    outbox.queue(replace(news, deadline=tournament.starts_at), pending.values_list("player", flat=True), now)


def missed_check_in(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    outbox.queue(notice(tournament, "missed", Category.EVENT_NEWS, MISSED), _ids(players), now)


def start_moved(tournament: Tournament, act_id: int, now: datetime) -> None:
    outbox.queue(notice(tournament, f"act:{act_id}", Category.EVENT_NEWS, START_MOVED), entrants(tournament), now)


def end_moved(tournament: Tournament, act_id: int, now: datetime) -> None:
    assert tournament.ends_by is not None
    news = notice(tournament, f"act:{act_id}", Category.EVENT_NEWS, END_MOVED, end=tournament.ends_by)
    outbox.queue(news, entrants(tournament), now)


def pause_ended(tournament: Tournament, act_id: int, table: Table | None, now: datetime) -> None:
    """At one table, or with None in the whole tournament."""
    occasion = f"pause_ended:{act_id}"
    if table:
        news = notice(tournament, occasion, Category.EVENT_NEWS, TABLE_PAUSE_ENDED, number=table.number)
    else:
        news = notice(tournament, occasion, Category.EVENT_NEWS, PAUSE_ENDED)
    players = table.players if table else entrants(tournament)
    outbox.queue(news, {*players, tournament.organiser_id}, now)


def from_organiser(
    tournament: Tournament, act_id: int, template: str, user_ids: Iterable[int], now: datetime, **values: Value
) -> None:
    outbox.queue(notice(tournament, f"act:{act_id}", Category.ORGANISER_MESSAGE, template, **values), user_ids, now)


def _ids(players: Iterable[User]) -> list[int]:
    return [player.pk for player in players]
