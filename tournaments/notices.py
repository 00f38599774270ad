"""The notices that a tournament sends. Each occasion has a key, so nobody hears of it twice.

A bot's owner is told in its place. `notice_checks.py` drops what is no longer true when it is about to leave.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from django.urls import reverse
from django.utils.translation import get_language

from accounts.models import User
from foundation.text.phrases import gettext_noop
from games.catalogue import rules_of
from games.clocks.deadlines import NO_TURN_CLOCK, SHORTEST_TURN_WITH_REST, bank_share
from games.models import LiveSeat
from notifications import outbox
from notifications.categories import Category
from notifications.notice_text import Value
from notifications.outbox import Notice
from tournaments.models import Ending, EntryStatus, Fixture, Invitation, Round, Table, Tournament

ROUND_IS_RUNNING = "tournaments.round_is_running"
STILL_INVITED = "tournaments.still_invited"
NOT_CHECKED_IN = "tournaments.not_checked_in"
STILL_TO_MOVE = "tournaments.still_to_move"

ROUND = gettext_noop("Round %(number)s of “%(event)s” has started, and your table is ready.")
ROUND_UNTIL = gettext_noop("Round %(number)s of “%(event)s” has started, and your table is ready. It ends by %(end)s.")
BYE = gettext_noop("Round %(number)s of “%(event)s” has started. You have a bye.")
DRAFT = gettext_noop("Round %(number)s of “%(event)s” is drawn and waits for you to publish it.")
STAGE_ROUND = gettext_noop("Stage %(stage)s, round %(number)s of “%(event)s” has started, and your table is ready.")
STAGE_ROUND_UNTIL = gettext_noop(
    "Stage %(stage)s, round %(number)s of “%(event)s” has started, and your table is ready. It ends by %(end)s."
)
STAGE_BYE = gettext_noop("Stage %(stage)s, round %(number)s of “%(event)s” has started. You have a bye.")
STAGE_DRAFT = gettext_noop("Stage %(stage)s, round %(number)s of “%(event)s” is drawn and waits for you to publish it.")
AT_ONCE = gettext_noop("All the league rounds of “%(event)s” have started at once, and your tables are ready.")
AT_ONCE_UNTIL = gettext_noop(
    "All the league rounds of “%(event)s” have started at once, and your tables are ready. They end by %(end)s."
)
FINISHED = gettext_noop("“%(event)s” is over. You finished in place %(place)s of %(players)s.")
TOO_FEW = gettext_noop("“%(event)s” is cancelled, because too few players had entered by the start.")
TOO_FEW_CHECKED_IN = gettext_noop("“%(event)s” is cancelled, because too few players had checked in by the start.")
CALLED_OFF = gettext_noop("“%(event)s” is cancelled. The organiser's reason: %(reason)s")
INVITED = gettext_noop("%(organiser)s invites you to play in “%(event)s”, which starts %(start)s.")
INVITED_TO_JOIN = gettext_noop(
    "%(organiser)s invites you to play in “%(event)s”, which starts %(start)s. Sign up, then enter by this link."
)
INVITED_LATE = gettext_noop("%(organiser)s invites you to play in “%(event)s”, which has already started.")
PROMOTED = gettext_noop("A place has come free in “%(event)s”, and it is yours. It starts %(start)s.")
CHECK_IN = gettext_noop("Check in for “%(event)s” before %(start)s, or you will lose your place.")
CHECK_IN_WAITING = gettext_noop(
    "You are on the waiting list for “%(event)s”. Check in before %(start)s, or you will be passed over."
)
PASSED_OVER = gettext_noop("A place came free in “%(event)s”, and you were passed over because you had not checked in.")
OVER_CAPACITY = gettext_noop(
    "“%(event)s” has started without you. It had more entrants than places, and those who entered first were seated."
)
MISSED = gettext_noop("“%(event)s” has started without you, because you had not checked in.")
START_MOVED = gettext_noop("“%(event)s” now starts %(start)s.")
END_MOVED = gettext_noop("“%(event)s” will now end by %(end)s.")
INVITED_AS_SUBSTITUTE = gettext_noop("%(organiser)s invites you to stand by as a substitute in “%(event)s”.")
ROUNDS_CHANGED = gettext_noop("The number of Swiss rounds in “%(event)s” is now %(rounds)s.")
ROUNDS_AND_END_CHANGED = gettext_noop(
    "The number of Swiss rounds in “%(event)s” is now %(rounds)s. The tournament will end by %(end)s."
)
PAUSE_ENDED = gettext_noop("The pause in “%(event)s” has ended by itself, after as long as the round's limit.")
TABLE_PAUSE_ENDED = gettext_noop(
    "The pause at table %(number)s of “%(event)s” has ended by itself, after as long as the round's limit."
)
ROUND_TABLE_PAUSE_ENDED = gettext_noop(
    "The pause at table %(number)s in round %(round)s of “%(event)s” has ended by itself, after as long as the limit."
)
RESUMED = gettext_noop("The pause in “%(event)s” is over, and the clocks at your table are running again.")
MESSAGE = gettext_noop("From the organiser of “%(event)s”: %(text)s")
YOUR_MOVE = gettext_noop("The organiser of “%(event)s” reminds you that a table is waiting for your move.")
STARTS_SOON = gettext_noop("The organiser reminds you that “%(event)s” starts %(start)s.")
SUBSTITUTED = gettext_noop("You are in “%(event)s” as a substitute, from its next round.")
DISQUALIFIED = gettext_noop("You have been disqualified from “%(event)s”. The organiser's reason: %(reason)s")
WITHDRAWN = gettext_noop("The organiser has withdrawn you from “%(event)s”.")
WITHDRAWN_BECAUSE = gettext_noop("You have been withdrawn from “%(event)s”. The organiser's reason: %(reason)s")
ASKED_BACK = gettext_noop("The organiser invites you back into “%(event)s”. Enter again to play on.")
RULED = gettext_noop("There is a ruling on a match of yours in “%(event)s”: %(reason)s")
YOUR_RESULT = gettext_noop("The organiser of “%(event)s” reminds you to report your table's result.")
REPORTS_DIFFER = gettext_noop("The players at table %(number)s of “%(event)s” disagree on its result. Please enter it.")
DISPUTED = gettext_noop("A player disputes the result at table %(number)s of “%(event)s”.")
UPHELD = gettext_noop("The result that you disputed in “%(event)s” has been looked at, and it stands.")

WITH_STAGE = {ROUND: STAGE_ROUND, ROUND_UNTIL: STAGE_ROUND_UNTIL, BYE: STAGE_BYE, DRAFT: STAGE_DRAFT}
FOR_ROUNDS_AT_ONCE = {ROUND: AT_ONCE, ROUND_UNTIL: AT_ONCE_UNTIL}
CHECKS = {
    INVITED: STILL_INVITED,
    INVITED_AS_SUBSTITUTE: STILL_INVITED,
    CHECK_IN: NOT_CHECKED_IN,
    CHECK_IN_WAITING: NOT_CHECKED_IN,
    YOUR_MOVE: STILL_TO_MOVE,
}
# Sent once to an owner of many bots.
THE_SAME_FOR_ALL = {
    TOO_FEW,
    TOO_FEW_CHECKED_IN,
    CALLED_OFF,
    START_MOVED,
    END_MOVED,
    MESSAGE,
    STARTS_SOON,
    ROUNDS_CHANGED,
    ROUNDS_AND_END_CHANGED,
    PAUSE_ENDED,
}


def notice(tournament: Tournament, occasion: str, category: Category, template: str, **values: Value) -> Notice:
    """Before the start, a notice leaves in time for the start."""
    shared: dict[str, Value] = {"event": tournament.name, "start": tournament.starts_at}
    return Notice(
        key=f"event:{tournament.pk}:{occasion}",
        category=category,
        template=template,
        values=shared | values,
        path=tournament.get_absolute_url(),
        checked_by=CHECKS.get(template, ""),
        act_by=tournament.starts_at if tournament.is_coming else None,
    )


def tell(tournament: Tournament, news: Notice, player_ids: Iterable[int], now: datetime) -> None:
    """Tell these entrants, or the owners of those that are bots."""
    _tell_each(tournament, dict.fromkeys(player_ids, news), now)


def entrants(tournament: Tournament) -> list[int]:
    """The accounts that are in, and before the start those that wait."""
    entries = tournament.entries.entered() if tournament.started_at else tournament.entries.holding()
    return list(entries.values_list("player", flat=True))


def round_started(
    tournament: Tournament, played: Round, seated: Iterable[User], resting: Iterable[User], now: datetime
) -> None:
    if tournament.day:  # its players have just asked for their deals
        return
    at_a_table = _of_round(
        tournament, played, "round", ROUND_UNTIL if played.ends_at and not tournament.in_person else ROUND
    )
    at_a_table = replace(at_a_table, act_by=_first_deadline(tournament, played, now))
    for players, news in (seated, at_a_table), (resting, _of_round(tournament, played, "round", BYE)):
        # A bot finds its own tables, so its owner is not told.
        outbox.queue(replace(news, checked_by=ROUND_IS_RUNNING, about=str(played.pk)), _ids(players), now)


def draft_ready(tournament: Tournament, draft: Round, now: datetime) -> None:
    news = _of_round(tournament, draft, "draft", DRAFT)
    outbox.queue(replace(news, category=Category.EVENT_NEWS, act_by=draft.publishes_at), [tournament.organiser_id], now)


def finished(tournament: Tournament, now: datetime) -> None:
    if tournament.day:  # it would be a mail every night
        return
    places = list(tournament.entries.exclude(place=None).values_list("player", "place", "status"))
    occasion = f"over:{now.timestamp():.0f}"  # a redraw can bring a second end
    news = notice(tournament, occasion, Category.EVENT_OVER, FINISHED, players=len(places))
    each = {}
    for player_id, place, status in places:
        if status == EntryStatus.ENTERED:
            each[player_id] = replace(news, values={**news.values, "place": place or 0})
    _tell_each(tournament, each, now)


def cancelled(tournament: Tournament, now: datetime) -> None:
    too_few: dict[str, str] = {Ending.TOO_FEW_CAME: TOO_FEW, Ending.NO_CHECK_IN: TOO_FEW_CHECKED_IN}
    template = too_few.get(tournament.ending, CALLED_OFF)
    news = notice(tournament, "cancelled", Category.EVENT_OVER, template, reason=tournament.ending_note)
    organiser = [tournament.organiser_id] if tournament.ending in too_few else []
    tell(tournament, news, entrants(tournament) + organiser, now)


def invited(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    """Call it again to renew the invitations."""
    tell(tournament, _invitation(tournament, INVITED, now), _ids(players), now)


def invited_by_mail(tournament: Tournament, invitations: Sequence[Invitation], now: datetime) -> None:
    """Not while it is a draft, since the link would lead nowhere. Call it again to renew the invitations."""
    if tournament.private:
        return
    news = replace(_invitation(tournament, INVITED_TO_JOIN, now), checked_by=STILL_INVITED, about=f"{tournament.pk}:")
    each = [(one.email, replace(news, path=invitation_path(tournament, one.code))) for one in invitations]
    outbox.queue_for_addresses(each, now, tournament.organiser.language or get_language())


def invitation_path(tournament: Tournament, code: str) -> str:
    return f"{tournament.get_absolute_url()}?invitation={code}"


def promoted(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    news = notice(tournament, f"promoted:{tournament.version}", Category.EVENT_NEWS, PROMOTED)
    tell(tournament, news, _ids(players), now)


def check_in_opened(tournament: Tournament, now: datetime) -> None:
    occasion = f"check_in:{tournament.starts_at.timestamp():.0f}"
    for status, template in (EntryStatus.ENTERED, CHECK_IN), (EntryStatus.WAITING, CHECK_IN_WAITING):
        pending = tournament.entries.filter(status=status, checked_in_at=None).values_list("player", flat=True)
        tell(tournament, notice(tournament, occasion, Category.EVENT_NEWS, template), pending, now)


def missed_check_in(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    news = notice(tournament, "missed", Category.EVENT_NEWS, MISSED)
    tell(tournament, replace(news, act_by=None), _ids(players), now)


def passed_over(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    news = notice(tournament, "passed_over", Category.EVENT_NEWS, PASSED_OVER)
    tell(tournament, replace(news, act_by=None), _ids(players), now)


def over_capacity(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    news = notice(tournament, "over_capacity", Category.EVENT_NEWS, OVER_CAPACITY)
    tell(tournament, replace(news, act_by=None), _ids(players), now)


def start_moved(tournament: Tournament, act_id: int, now: datetime) -> None:
    news = notice(tournament, f"act:{act_id}", Category.EVENT_NEWS, START_MOVED)
    tell(tournament, news, entrants(tournament), now)


def end_moved(tournament: Tournament, act_id: int, now: datetime) -> None:
    assert tournament.ends_by is not None
    news = notice(tournament, f"act:{act_id}", Category.EVENT_NEWS, END_MOVED, end=tournament.ends_by)
    tell(tournament, news, entrants(tournament), now)


def invited_as_substitute(tournament: Tournament, player: User, now: datetime) -> None:
    news = replace(_invitation(tournament, INVITED_AS_SUBSTITUTE, now), act_by=None)
    tell(tournament, news, [player.pk], now)


def rounds_changed(tournament: Tournament, act_id: int, rounds: int, now: datetime) -> None:
    template = ROUNDS_AND_END_CHANGED if tournament.ends_by else ROUNDS_CHANGED
    values: dict[str, Value] = {"rounds": rounds, "end": tournament.ends_by or ""}
    news = notice(tournament, f"act:{act_id}", Category.EVENT_NEWS, template, **values)
    tell(tournament, news, entrants(tournament), now)


def pause_ended(tournament: Tournament, act_id: int, table: Table | None, now: datetime) -> None:
    """At one table, or with None in the whole tournament."""
    occasion = f"pause_ended:{act_id}"
    if table:
        template = ROUND_TABLE_PAUSE_ENDED if table.round.at_once else TABLE_PAUSE_ENDED
        place = {"number": table.number, "round": table.round.number}
        news = notice(tournament, occasion, Category.EVENT_NEWS, template, **place)
    else:
        news = notice(tournament, occasion, Category.EVENT_NEWS, PAUSE_ENDED)
    players = table.players if table else entrants(tournament)
    news = replace(news, act_by=_end_of_turn(tournament, now))
    tell(tournament, news, {*players, tournament.organiser_id}, now)


def needs_deciding(
    tournament: Tournament, fixture: Fixture, template: str, user_ids: list[int], now: datetime, *, about: object = ""
) -> None:
    """To the organiser or to staff, once for each match and each thing that it is `about`."""
    occasion = f"decide:{fixture.pk}:{about}"
    news = notice(tournament, occasion, Category.EVENT_NEWS, template, number=fixture.table.number)
    outbox.queue(replace(news, path=reverse("report", args=[fixture.pk])), user_ids, now)


def resumed(tournament: Tournament, act_id: int, table: Table | None, now: datetime) -> None:
    """An organiser has lifted a pause. A slow clock needs no notice of that, since it warns of its own deadline."""
    if tournament.per_turn >= SHORTEST_TURN_WITH_REST:
        return
    seats = LiveSeat.objects.filter(match__fixture__round__tournament=tournament, left_at=None)
    seats = seats.filter(match__live__paused_at=None).exclude(match__per_turn=NO_TURN_CLOCK)
    if table:
        seats = seats.filter(match__fixture__table=table)
    news = notice(tournament, f"resumed:{act_id}", Category.EVENT_NEWS, RESUMED)
    news = replace(news, act_by=_end_of_turn(tournament, now))
    outbox.queue(news, set(seats.values_list("player_id", flat=True)), now)


def from_organiser(
    tournament: Tournament, act_id: int, template: str, user_ids: Iterable[int], now: datetime, **values: Value
) -> None:
    news = notice(tournament, f"act:{act_id}", Category.ORGANISER_MESSAGE, template, **values)
    tell(tournament, news, user_ids, now)


def _tell_each(tournament: Tournament, notices: dict[int, Notice], now: datetime) -> None:
    for player_id, news in notices.items():
        if news.checked_by:
            notices[player_id] = replace(news, about=f"{tournament.pk}:{player_id}")
    outbox.queue_for_players(notices, now, THE_SAME_FOR_ALL)


def _invitation(tournament: Tournament, template: str, now: datetime) -> Notice:
    occasion = f"invited:{now.timestamp()}"  # a renewed invitation is a new occasion
    news = notice(tournament, occasion, Category.INVITATION, template, organiser=tournament.organiser.username)
    return replace(news, act_by=tournament.closes_at or news.act_by)


def _of_round(tournament: Tournament, played: Round, occasion: str, template: str) -> Notice:
    if played.at_once and template in FOR_ROUNDS_AT_ONCE:
        template = FOR_ROUNDS_AT_ONCE[template]
    elif len(tournament.stages) > 1:
        template = WITH_STAGE[template]
    values: dict[str, Value] = {"stage": played.stage + 1, "number": played.number, "end": played.ends_at or ""}
    return notice(tournament, f"{occasion}:{played.pk}", Category.ROUND_STARTED, template, **values)


def _first_deadline(tournament: Tournament, played: Round, now: datetime) -> datetime | None:
    """How soon a seat can run out of time: on its turn clock, or in its time bank."""
    if played.is_duplicate:
        return played.ends_at
    deadlines = [_end_of_turn(tournament, now)]
    if played.ends_at:
        seats = tournament.stage_settings[played.stage].table_size
        time_bank = (played.ends_at - now) * bank_share(rules_of(tournament.game), seats)
        deadlines.append(now + time_bank)
    return min(filter(None, deadlines), default=None)


def _end_of_turn(tournament: Tournament, now: datetime) -> datetime | None:
    """None for a turn clock that stops for quiet hours, since a notice of it can wait."""
    if tournament.in_person:
        return now  # the players are in the room
    if tournament.allows_rest and tournament.per_turn >= SHORTEST_TURN_WITH_REST:
        return None
    return now + timedelta(seconds=tournament.per_turn)


def _ids(players: Iterable[User]) -> list[int]:
    return [player.pk for player in players]
