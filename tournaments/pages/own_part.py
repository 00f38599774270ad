"""The reader's own part in a tournament: what they may do about entering, and where they play next."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from games.clocks import deadlines
from games.models import Seat
from games.models import Status as MatchStatus
from games.queries.match_state import awaited_seats, most_urgent_first
from tournaments.locking import has_pending_round
from tournaments.models import HOLDING, Admits, Entry, EntryStatus, Round, RoundStatus, Status, Table, Tournament
from tournaments.pages import tables, wording
from tournaments.pages.tables import TableCard
from tournaments.pages.why_out import why_out
from tournaments.policy import admission, capacity, situations
from tournaments.policy.situations import Fact
from tournaments.queries.standings import bracket_of


@dataclass(frozen=True)
class Footing:
    """How one player, the reader or a bot of theirs, stands with the tournament."""

    player: User
    entry: Entry | None
    may_check_in: bool
    may_withdraw: bool
    why_out: str = ""  # if they have lost their place, or never got one


@dataclass(frozen=True)
class Turn:
    match_id: str
    deadline: datetime | None  # None while the clock is paused


@dataclass(frozen=True)
class OwnPlay:
    cards: list[TableCard] = field(default_factory=list)  # several, where rounds run at once
    turns: list[Turn] = field(default_factory=list)  # most urgent first
    remark: str = ""


@dataclass(frozen=True)
class Part:
    own: Footing
    obstacle: str  # why the reader may not enter
    is_full: bool
    waits_behind: int
    play: OwnPlay
    bots: list[Footing]  # those with an entry
    spare_bots: list[User]  # those that could be entered
    shares_place: bool
    situation: str  # for which the page offers to enter

    @property
    def may_enter(self) -> bool:
        return not self.obstacle and not (self.own.entry and self.own.entry.status in HOLDING)


def part_of(tournament: Tournament, reader: User, now: datetime, invitation: str = "") -> Part:
    bots = list(reader.bots.filter(is_active=True).order_by("username"))
    held = {entry.player_id: entry for entry in tournament.entries.filter(player__in=[reader, *bots])}
    entry, refusal = held.get(reader.pk), admission.obstacle(tournament, reader, reader, now, invitation)
    spare = [bot for bot in bots if bot.pk not in held or _may_come_back(tournament, held[bot.pk])]
    is_playing = entry and entry.status == EntryStatus.ENTERED and tournament.status == Status.RUNNING
    return Part(
        _footing(tournament, reader, entry, now),
        refusal.detail if refusal else "",
        not capacity.room_in(tournament),
        _waits_behind(tournament, entry),
        _play(tournament, reader, entry) if entry and is_playing else OwnPlay(),
        [_footing(tournament, bot, held[bot.pk], now) for bot in bots if bot.pk in held],
        spare if spare and _takes_bots(tournament, reader, spare[0], now, invitation) else [],
        _shares_place(tournament, entry),
        situations.describe(tournament, [Fact.PHASE, Fact.SETTINGS]),
    )


def _shares_place(tournament: Tournament, entry: Entry | None) -> bool:
    if entry is None or entry.place is None:
        return False
    return tournament.entries.filter(place=entry.place).count() > 1


def _may_come_back(tournament: Tournament, entry: Entry) -> bool:
    return entry.status == EntryStatus.WITHDRAWN and not admission.needs_asking_back(tournament, entry)


def _footing(tournament: Tournament, player: User, entry: Entry | None, now: datetime) -> Footing:
    if entry is None:
        return Footing(player, entry, may_check_in=False, may_withdraw=False)
    holds = entry.status in HOLDING
    must_check_in = holds and not entry.checked_in_at and admission.is_checking_in(tournament, now)
    may_withdraw = not tournament.is_over and (holds or entry.status == EntryStatus.INVITED)
    return Footing(player, entry, must_check_in, may_withdraw, why_out(tournament, entry))


def _takes_bots(tournament: Tournament, owner: User, bot: User, now: datetime, invitation: str) -> bool:
    """Whether the owner may enter bots, judged from one of them.

    Rating bounds are ignored here, since each bot has its own rating. They are checked when the form is sent.
    """
    refusal = admission.obstacle(tournament, owner, bot, now, invitation)
    return tournament.admits != Admits.PEOPLE and (refusal is None or refusal.code == "rating_out_of_bounds")


def _waits_behind(tournament: Tournament, entry: Entry | None) -> int:
    if entry is None or entry.status != EntryStatus.WAITING:
        return 0
    earlier = Q(entered_at__lt=entry.entered_at) | Q(entered_at=entry.entered_at, pk__lt=entry.pk)
    return tournament.entries.filter(earlier, status=EntryStatus.WAITING).count()


def _play(tournament: Tournament, reader: User, entry: Entry) -> OwnPlay:
    latest = tournament.rounds.latest_started()
    if latest is None:
        return OwnPlay(remark=_("The first round is being drawn."))
    seats = Seat.objects.filter(player=reader, match__fixture__round__in=latest.together())
    cards = _own_tables(tournament, latest, seats, reader)
    if all(card.is_over for card in cards):
        return OwnPlay(cards, remark=_while_resting(tournament, latest, entry, has_played=bool(cards)))
    if tournament.in_person:
        return OwnPlay(cards, remark=_("Play at your table, then report its result."))
    playing = seats.filter(match__status=MatchStatus.PLAYING).values("match")
    awaited = most_urgent_first(awaited_seats().filter(player=reader, match__in=playing))
    times = awaited.values_list("match", "deadline", "match__live__ends_at", "match__live__paused_at")
    if turns := [Turn(pk, None if paused else _due(own, limit)) for pk, own, limit, paused in times]:
        return OwnPlay(cards, turns)
    if len(cards) > 1:
        return OwnPlay(cards, remark=_("Your open tables are waiting for other players."))
    return OwnPlay(cards, remark=_("Your table is waiting for other players."))


def _own_tables(tournament: Tournament, latest: Round, seats: QuerySet[Seat], reader: User) -> list[TableCard]:
    own = Table.objects.filter(pk__in=seats.values("match__fixture__table"))
    own = own.annotate(round_number=F("round__number")).order_by("round_number")
    stage, cards = tournament.stage_settings[latest.stage], []
    for table, card in zip(own, tables.table_cards(tournament, latest, list(own), reader), strict=True):
        cards.append(replace(card, name=wording.with_round(stage, table.round_number, card.name)))
    return cards


def _due(own: float | None, limit: float | None) -> datetime | None:
    due = deadlines.earliest(own, limit)
    return None if due is None else deadlines.moment(due)


def _while_resting(tournament: Tournament, latest: Round, entry: Entry, *, has_played: bool) -> str:
    stage = tournament.stage_settings[latest.stage]
    if entry.pk not in latest.field and (latest.stage or stage.cut):
        return _("You did not make the cut. Your place follows when the tournament ends.")
    if stage.is_bracket:
        to_play = [one for one in bracket_of(tournament, latest.stage) if one.finishers is None]
        if to_play and not any(entry.pk in one.players for one in to_play):
            return _("You are out of the bracket. Your place follows when the tournament ends.")
    if latest.status == RoundStatus.FINISHED:
        return _("This round is over, and the next has yet to start.")
    if not has_played and has_pending_round(tournament):
        return _("The tables are being set up. Look again in a moment.")
    if has_played and stage.at_once:
        return _("All your tables are over. The league ends when the other tables do.")
    if has_played and stage.is_duplicate:
        return _("You have played all your deals. Your points can change until the stage ends.")
    if has_played:
        return _("Your table is over. The round ends when the other tables do.")
    if any(bye[0] == entry.pk for bye in latest.byes):
        return _("You have a bye in this round.")
    return _("You have no table in this round. We will tell you when your next is ready.")
