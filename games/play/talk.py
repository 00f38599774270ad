"""The people at a table say set phrases to each other. A remark is no part of the match, its version or its record."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import blocks
from accounts.models import Kind, User
from foundation.db.locks import take_lock
from foundation.http import long_poll
from foundation.refusals import Refusal
from games import topics
from games.models import Ending, Match, Remark, SetPhrase, TalkMute
from games.queries.schemas import MatchState

# Fewer than the cards of Pets or the ranks of Kaeng, so that one remark cannot stand for a card.
IN_PLAY = (
    SetPhrase.GOOD_LUCK,
    SetPhrase.WELL_PLAYED,
    SetPhrase.OUCH,
    SetPhrase.HA_HA,
    SetPhrase.THANKS,
    SetPhrase.BACK_TONIGHT,
)
AFTER_THE_MATCH = (SetPhrase.GOOD_GAME, SetPhrase.WELL_PLAYED, SetPhrase.SO_CLOSE, SetPhrase.THANKS)
OPEN_AFTER_THE_MATCH = timedelta(days=3)


@dataclass(frozen=True)
class Talk:
    """A table's talk, for one of its players."""

    is_muted: bool
    is_open: bool  # the player may speak, now or in a few turns
    remarks: list[Remark]  # oldest first
    choices: list[SetPhrase]  # what they may say now


def is_offered(state: MatchState) -> bool:
    """Whether the viewer sits at a dealt match with another person. Bots and spectators neither speak nor hear."""
    if state.seat is None or not state.hosted or state.status == "waiting" or state.ending == Ending.CALLED_OFF:
        return False
    people = [number for number, seat in enumerate(state.seats) if seat.kind == Kind.PERSON]
    return state.seat in people and len(people) > 1


def talk_at(state: MatchState, reader: User, now: datetime) -> Talk:
    """Ask `is_offered` first."""
    if TalkMute.objects.filter(player=reader).exists():
        return Talk(is_muted=True, is_open=False, remarks=[], choices=[])
    said = Remark.objects.filter(match_id=state.id, player__is_active=True)
    remarks = list(said.select_related("player").order_by("pk"))
    if remarks:
        blocked = blocks.blocked_by(reader)
        remarks = [remark for remark in remarks if remark.player_id not in blocked]
    is_open = _is_open(state, now)
    own = [remark for remark in remarks if remark.player_id == reader.pk]
    return Talk(is_muted=False, is_open=is_open, remarks=remarks, choices=_choices(state, own) if is_open else [])


@transaction.atomic
def say(state: MatchState, player: User, phrase: str, now: datetime) -> None:
    """`state` is the match as this player sees it. Saying the same again at once is harmless."""
    check_offered(state)
    if phrase not in SetPhrase.values:
        raise Refusal(422, "unknown_phrase", _("Choose one of the set phrases."))
    take_lock(f"talk:{player.pk}")
    talk = talk_at(state, player, now)
    if phrase in talk.choices:
        turn = None if state.ending else state.turn
        Remark.objects.create(match_id=state.id, player=player, phrase=phrase, turn=turn, made_at=now)
        long_poll.wake([topics.of_talk(state.id)])
        return
    own = [remark.phrase for remark in talk.remarks if remark.player_id == player.pk]
    if own and own[-1] == phrase:
        return
    if talk.is_open and not state.ending and phrase in IN_PLAY:
        raise Refusal(429, "spoke_lately", _("You can speak again in a few turns."))
    raise Refusal(409, "cannot_say", _("That cannot be said at this table now."))


def check_offered(state: MatchState) -> None:
    if not is_offered(state):
        raise Refusal(403, "no_talk", _("Only people who play this match against each other can talk at it."))


def mute(player: User) -> None:
    TalkMute.objects.get_or_create(player=player)


def unmute(player: User) -> None:
    TalkMute.objects.filter(player=player).delete()


def _is_open(state: MatchState, now: datetime) -> bool:
    if state.ending:
        return Match.objects.filter(pk=state.id, finished_at__gt=now - OPEN_AFTER_THE_MATCH).exists()
    assert state.seat is not None
    return not state.seats[state.seat].forfeit


def _choices(state: MatchState, own: list[Remark]) -> list[SetPhrase]:
    if state.ending:
        said = {remark.phrase for remark in own if remark.turn is None}
        return [phrase for phrase in AFTER_THE_MATCH if phrase not in said]
    # Play goes round the table between two remarks, so that a quick run of them cannot spell out a card.
    if own and state.turn < (own[-1].turn or 0) + len(state.seats):
        return []
    return list(IN_PLAY)
