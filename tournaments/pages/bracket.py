"""A bracket laid out in pixels, for tournaments/parts/bracket.html to draw as SVG."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from tournaments.formats import BracketTable, Slot, Stage
from tournaments.models import RoundStatus, Table, Tournament
from tournaments.pages import people, tables, wording
from tournaments.pages.people import Who
from tournaments.pages.tables import Sitter, TableCard
from tournaments.policy.access import Viewer
from tournaments.queries.standings import bracket_of

# Pixels. events.css uses the same sizes inside the boxes.
WIDTH, GUTTER, HEAD, ROW, BORDER, GAP, TITLE = 204, 52, 28, 28, 2, 14, 32
MOST_IN_A_COLUMN = 64  # earlier rounds are read as lists


@dataclass(frozen=True)
class Box:
    slot: str
    name: str
    x: int
    y: int
    height: int
    seats: Sequence[Sitter | str]  # a player, or where one will come from
    note: str
    card: TableCard | None

    @property
    def middle(self) -> int:
        return self.y + self.height // 2

    @property
    def is_mine(self) -> bool:
        return any(isinstance(seat, Sitter) and seat.who.is_viewer for seat in self.seats)


@dataclass(frozen=True)
class Label:
    text: str
    x: int
    y: int


@dataclass(frozen=True)
class Connector:
    path: str
    is_mine: bool


@dataclass(frozen=True)
class Drawing:
    tournament_id: str
    name: str
    width: int
    height: int
    boxes: list[Box]
    labels: list[Label]
    connectors: list[Connector]
    rounds: range  # those from which it can be drawn
    first_round: int
    has_begun: bool
    box_width: int = WIDTH

    @property
    def ties(self) -> list[tuple[str, str]]:
        return [(box.name, tie) for box in self.boxes if box.card for tie in box.card.ties]

    @property
    def kept(self) -> list[tuple[str, str]]:
        return [(box.name, box.card.kept) for box in self.boxes if box.card and box.card.kept]


def drawing_of(tournament: Tournament, stage: int, viewer: Viewer, first_round: int = 1) -> Drawing | None:
    """None if the stage (from 0) is no bracket, or has too few players for one. Until it begins it shows only seeds."""
    settings = tournament.stage_settings[stage]
    planned = bracket_of(tournament, stage) if settings.is_bracket else []
    if not planned:
        return None
    crowded = [number for number, n in Counter(one.round for one in planned).items() if n > MOST_IN_A_COLUMN]
    rounds = range(max(crowded, default=0) + 1, planned[-1].round + 1)
    first_round = first_round if first_round in rounds else rounds.start
    shown = [one for one in planned if one.round >= first_round]
    cards = _cards(tournament, stage, shown, viewer)
    known = [entry_id for one in shown for entry_id in one.players if entry_id is not None]
    names = {} if cards is None else people.by_entry(known, viewer)
    tops, labels, height = _layout(settings, shown, first_round)
    boxes = {
        one.slot: _box(settings, one, _left(one.round - first_round), tops[one.slot], cards or {}, names)
        for one in shown
    }
    name, width = wording.stage_name(tournament.stage_settings, stage), _left(rounds.stop - first_round) - GUTTER
    lines = _connectors(settings, shown, boxes)
    has_begun = cards is not None
    return Drawing(tournament.pk, name, width, height, [*boxes.values()], labels, lines, rounds, first_round, has_begun)


def _cards(
    tournament: Tournament, stage: int, shown: Sequence[BracketTable], viewer: Viewer
) -> dict[str, TableCard] | None:
    """Each table's card, by slot. None until the stage has begun."""
    started = tournament.rounds.filter(stage=stage, status__in=[RoundStatus.RUNNING, RoundStatus.FINISHED])
    if (first := started.first()) is None:
        return None
    stored = list(Table.objects.filter(round__in=started, slot__in=[one.slot for one in shown]))
    return {card.table.slot: card for card in tables.table_cards(tournament, first, stored, viewer)}


def _left(column: int) -> int:
    return column * (WIDTH + GUTTER)


def _height(seats: int) -> int:
    return HEAD + ROW * seats + BORDER


def _seats(table: BracketTable) -> int:
    return max(len(table.players), 1)


def _layout(stage: Stage, shown: Sequence[BracketTable], first: int) -> tuple[dict[str, int], list[Label], int]:
    """Each table's top, the headings, and the whole height. The lower bracket is a band below the rest."""
    bands: list[dict[int, list[BracketTable]]] = [defaultdict(list), defaultdict(list)]
    for one in shown:
        bands[Slot.read(one.slot).side == "lower"][one.round].append(one)
    numbers = sorted({one.round for one in shown})
    labels = [Label(_("Round %(number)s") % {"number": number}, _left(number - first), 16) for number in numbers]
    tops: dict[str, int] = {}
    top = TITLE - GAP // 2
    for band, title in zip(bands, (_("Upper bracket"), _("Lower bracket")), strict=True):
        if bands[1]:
            labels.append(Label(title, 0, top + TITLE - 10))
            top += TITLE
        height = max((sum(_pitch(stage, one) for one in column) for column in band.values()), default=0)
        for column in band.values():
            tops |= _spread(stage, column, top, height)
        top += height
    return tops, labels, top


def _pitch(stage: Stage, table: BracketTable) -> int:
    """At two seats a bye takes a table's room, so that each table lies midway between those that feed it."""
    return _height(2 if stage.table_size == 2 else _seats(table)) + GAP


def _spread(stage: Stage, column: Sequence[BracketTable], top: float, height: int) -> dict[str, int]:
    spare, tops = (height - sum(_pitch(stage, one) for one in column)) / len(column), {}
    for one in column:
        room = _pitch(stage, one) + spare
        tops[one.slot] = round(top + (room - _height(_seats(one))) / 2)
        top += room
    return tops


def _box(
    stage: Stage, table: BracketTable, x: int, y: int, cards: Mapping[str, TableCard], names: Mapping[int, Who]
) -> Box:
    card, note = cards.get(table.slot), ""
    seats: Sequence[Sitter | str]
    if card:
        seats = card.sitters
    elif names and table.finishers is not None:
        seats = [Sitter(entry_id, names[entry_id], goes_on=True) for entry_id in table.finishers if entry_id in names]
        note = _("Bye") if len(table.sources) == 1 else _("Walkover")
    else:
        seats = [
            Sitter(due, names[due]) if due is not None and due in names else wording.source_name(stage, source)
            for due, source in zip(table.players, table.sources, strict=False)
        ]
        note = _("Bye") if len(table.sources) == 1 else _("If needed") if table.slot.startswith("reset") else ""
    return Box(table.slot, wording.table_name(stage, table.slot), x, y, _height(_seats(table)), seats, note, card)


def _connectors(stage: Stage, shown: Sequence[BracketTable], boxes: Mapping[str, Box]) -> list[Connector]:
    """A drop to the lower bracket gets no line: it would cross the drawing, and its seat names its source."""
    advance, lines = {one.slot: one.advance for one in shown}, []
    for one in shown:
        feeders = [source.slot for source in one.sources if source.place <= advance.get(source.slot or "", 0)]
        for slot in dict.fromkeys(feeders):
            start, end = boxes[slot or ""], boxes[one.slot]
            lines.append(Connector(_path(start, end, curved=stage.table_size > 2), start.is_mine and end.is_mine))
    return sorted(lines, key=lambda line: line.is_mine)


def _path(start: Box, end: Box, *, curved: bool) -> str:
    """Lines between larger tables cross, and curves keep them apart."""
    turn, run = end.x - GUTTER // 2, f"M{start.x + WIDTH} {start.middle}H{end.x - GUTTER}"
    if curved:
        return f"{run}C{turn} {start.middle} {turn} {end.middle} {end.x} {end.middle}"
    return f"{run}H{turn}V{end.middle}H{end.x}"
