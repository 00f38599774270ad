"""The notices that a tournament sends. Each occasion has a key, so nobody hears of it twice.

A bot's owner is told in its place. `notice_checks.py` drops what is no longer true when it is about to leave.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from django.urls import reverse
from django.utils.translation import get_language

from accounts.models import User
from games.catalogue import rules_of
from games.clocks.deadlines import NO_TURN_CLOCK, SHORTEST_TURN_WITH_REST, bank_share
from games.models import LiveSeat
from notifications import outbox
from notifications.categories import Category
from notifications.notice_text import Value
from notifications.outbox import Notice
from tournaments import notice_sentences as sentences
from tournaments.models import Ending, EntryStatus, Fixture, Invitation, Round, Table, Tournament

ROUND_IS_RUNNING = "tournaments.round_is_running"
STILL_INVITED = "tournaments.still_invited"
NOT_CHECKED_IN = "tournaments.not_checked_in"
STILL_TO_MOVE = "tournaments.still_to_move"

CHECKS = {
    sentences.INVITED: STILL_INVITED,
    sentences.INVITED_AS_SUBSTITUTE: STILL_INVITED,
    sentences.CHECK_IN: NOT_CHECKED_IN,
    sentences.CHECK_IN_WAITING: NOT_CHECKED_IN,
    sentences.YOUR_MOVE: STILL_TO_MOVE,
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
    template = sentences.ROUND_UNTIL if played.ends_at and not tournament.in_person else sentences.ROUND
    at_a_table = _of_round(tournament, played, "round", template)
    at_a_table = replace(at_a_table, act_by=_first_deadline(tournament, played, now))
    for players, news in (seated, at_a_table), (resting, _of_round(tournament, played, "round", sentences.BYE)):
        # A bot finds its own tables, so its owner is not told.
        outbox.queue(replace(news, checked_by=ROUND_IS_RUNNING, about=str(played.pk)), _ids(players), now)


def draft_ready(tournament: Tournament, draft: Round, now: datetime) -> None:
    news = _of_round(tournament, draft, "draft", sentences.DRAFT)
    outbox.queue(replace(news, category=Category.EVENT_NEWS, act_by=draft.publishes_at), [tournament.organiser_id], now)


def finished(tournament: Tournament, now: datetime) -> None:
    if tournament.day:  # it would be a mail every night
        return
    places = list(tournament.entries.exclude(place=None).values_list("player", "place", "status"))
    occasion = f"over:{now.timestamp():.0f}"  # a redraw can bring a second end
    news = notice(tournament, occasion, Category.EVENT_OVER, sentences.FINISHED, players=len(places))
    each = {}
    for player_id, place, status in places:
        if status == EntryStatus.ENTERED:
            each[player_id] = replace(news, values={**news.values, "place": place or 0})
    _tell_each(tournament, each, now)


def cancelled(tournament: Tournament, now: datetime) -> None:
    too_few: dict[str, str] = {Ending.TOO_FEW_CAME: sentences.TOO_FEW, Ending.NO_CHECK_IN: sentences.TOO_FEW_CHECKED_IN}
    template = too_few.get(tournament.ending, sentences.CALLED_OFF)
    news = notice(tournament, "cancelled", Category.EVENT_OVER, template, reason=tournament.ending_note)
    organiser = [tournament.organiser_id] if tournament.ending in too_few else []
    tell(tournament, news, entrants(tournament) + organiser, now)


def invited(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    """Call it again to renew the invitations."""
    tell(tournament, _invitation(tournament, sentences.INVITED, now), _ids(players), now)


def invited_by_mail(tournament: Tournament, invitations: Sequence[Invitation], now: datetime) -> None:
    """Not while it is a draft, since the link would lead nowhere. Call it again to renew the invitations."""
    if tournament.private:
        return
    news = _invitation(tournament, sentences.INVITED_TO_JOIN, now)
    news = replace(news, checked_by=STILL_INVITED, about=f"{tournament.pk}:")
    each = [(one.email, replace(news, path=invitation_path(tournament, one.code))) for one in invitations]
    outbox.queue_for_addresses(each, now, tournament.organiser.language or get_language())


def invitation_path(tournament: Tournament, code: str) -> str:
    return f"{tournament.get_absolute_url()}?invitation={code}"


def promoted(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    news = notice(tournament, f"promoted:{tournament.version}", Category.EVENT_NEWS, sentences.PROMOTED)
    tell(tournament, news, _ids(players), now)


def check_in_opened(tournament: Tournament, now: datetime) -> None:
    occasion = f"check_in:{tournament.starts_at.timestamp():.0f}"
    for status, template in (
        (EntryStatus.ENTERED, sentences.CHECK_IN),
        (EntryStatus.WAITING, sentences.CHECK_IN_WAITING),
    ):
        pending = tournament.entries.filter(status=status, checked_in_at=None).values_list("player", flat=True)
        tell(tournament, notice(tournament, occasion, Category.EVENT_NEWS, template), pending, now)


def missed_check_in(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    news = notice(tournament, "missed", Category.EVENT_NEWS, sentences.MISSED)
    tell(tournament, replace(news, act_by=None), _ids(players), now)


def passed_over(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    news = notice(tournament, "passed_over", Category.EVENT_NEWS, sentences.PASSED_OVER)
    tell(tournament, replace(news, act_by=None), _ids(players), now)


def over_capacity(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    news = notice(tournament, "over_capacity", Category.EVENT_NEWS, sentences.OVER_CAPACITY)
    tell(tournament, replace(news, act_by=None), _ids(players), now)


def start_moved(tournament: Tournament, act_id: int, now: datetime) -> None:
    news = notice(tournament, f"act:{act_id}", Category.EVENT_NEWS, sentences.START_MOVED)
    tell(tournament, news, entrants(tournament), now)


def end_moved(tournament: Tournament, act_id: int, now: datetime) -> None:
    assert tournament.ends_by is not None
    news = notice(tournament, f"act:{act_id}", Category.EVENT_NEWS, sentences.END_MOVED, end=tournament.ends_by)
    tell(tournament, news, entrants(tournament), now)


def invited_as_substitute(tournament: Tournament, player: User, now: datetime) -> None:
    news = replace(_invitation(tournament, sentences.INVITED_AS_SUBSTITUTE, now), act_by=None)
    tell(tournament, news, [player.pk], now)


def rounds_changed(tournament: Tournament, act_id: int, rounds: int, now: datetime) -> None:
    template = sentences.ROUNDS_AND_END_CHANGED if tournament.ends_by else sentences.ROUNDS_CHANGED
    values: dict[str, Value] = {"rounds": rounds, "end": tournament.ends_by or ""}
    news = notice(tournament, f"act:{act_id}", Category.EVENT_NEWS, template, **values)
    tell(tournament, news, entrants(tournament), now)


def pause_ended(tournament: Tournament, act_id: int, table: Table | None, now: datetime) -> None:
    """At one table, or with None in the whole tournament."""
    occasion = f"pause_ended:{act_id}"
    if table:
        template = sentences.ROUND_TABLE_PAUSE_ENDED if table.round.at_once else sentences.TABLE_PAUSE_ENDED
        place = {"number": table.number, "round": table.round.number}
        news = notice(tournament, occasion, Category.EVENT_NEWS, template, **place)
    else:
        news = notice(tournament, occasion, Category.EVENT_NEWS, sentences.PAUSE_ENDED)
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
    news = notice(tournament, f"resumed:{act_id}", Category.EVENT_NEWS, sentences.RESUMED)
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
    outbox.queue_for_players(notices, now, sentences.THE_SAME_FOR_ALL)


def _invitation(tournament: Tournament, template: str, now: datetime) -> Notice:
    occasion = f"invited:{now.timestamp()}"  # a renewed invitation is a new occasion
    news = notice(tournament, occasion, Category.INVITATION, template, organiser=tournament.organiser.username)
    return replace(news, act_by=tournament.closes_at or news.act_by)


def _of_round(tournament: Tournament, played: Round, occasion: str, template: str) -> Notice:
    if played.at_once and template in sentences.FOR_ROUNDS_AT_ONCE:
        template = sentences.FOR_ROUNDS_AT_ONCE[template]
    elif len(tournament.stages) > 1:
        template = sentences.WITH_STAGE[template]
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
