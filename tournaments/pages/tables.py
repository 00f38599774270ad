"""A round's tables, a page at a time, for tournaments/parts/round.html. Only the tables shown are read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from django.core.paginator import Page, Paginator
from django.utils.translation import gettext as _

from foundation.text.wording import listed, say
from games.models import Ruling
from tournaments import formats
from tournaments.formats.table_results import finishes
from tournaments.models import Fixture, Round, Table, Tournament
from tournaments.pages import people, wording
from tournaments.pages.people import Who
from tournaments.policy.access import Viewer
from tournaments.queries import snapshots
from tournaments.queries.standings import bracket_of

PER_PAGE = 48
MOST_BYES = 100


@dataclass(frozen=True)
class Sitter:
    entry_id: int
    who: Who
    place: int | None = None  # once the table is over
    result: str = ""  # the score of a single match, or the match points of a series
    goes_on: bool = False
    forfeited: bool = False


@dataclass(frozen=True)
class MatchLink:
    id: str
    number: int
    is_over: bool
    is_void: bool


@dataclass(frozen=True)
class TableCard:
    table: Table
    name: str
    sitters: list[Sitter]  # best first once it is over, and until then in seat order
    matches: list[MatchLink]  # none in a draft
    ties: list[str]  # what split equal ranks in a bracket
    reasons: list[str]  # why these players sit together
    kept: str = ""  # says who went on, if a ruling has since changed the result
    is_duplicate: bool = False

    @property
    def is_over(self) -> bool:
        return bool(self.matches) and all(match.is_over for match in self.matches)

    @property
    def is_void(self) -> bool:
        return bool(self.matches) and all(match.is_void for match in self.matches)

    @property
    def has_figures(self) -> bool:
        return any(sitter.result for sitter in self.sitters)

    @property
    def next_match(self) -> MatchLink:
        """The first that is still open, or else the last."""
        return next((match for match in self.matches if not match.is_over), self.matches[-1])

    @property
    def is_mine(self) -> bool:
        return any(sitter.who.is_viewer for sitter in self.sitters)


@dataclass(frozen=True)
class RoundSheet:
    round: Round
    name: str
    page: "Page[Table]"
    cards: list[TableCard]
    byes: list[Who]
    more_byes: int


def round_sheet(tournament: Tournament, played: Round, viewer: Viewer, page_number: str | None = None) -> RoundSheet:
    """The caller has checked that the viewer may see the round, which may be a draft."""
    page = Paginator(played.tables.all(), PER_PAGE).get_page(page_number)
    resting = [bye[0] for bye in played.byes]
    names = people.by_entry(resting[:MOST_BYES], viewer)
    return RoundSheet(
        played,
        wording.round_name(tournament.stage_settings, played.stage, played.number),
        page,
        table_cards(tournament, played, list(page), viewer),
        [names[entry_id] for entry_id in resting if entry_id in names],
        max(0, len(resting) - MOST_BYES),
    )


def table_cards(tournament: Tournament, played: Round, tables: Sequence[Table], viewer: Viewer) -> list[TableCard]:
    """For tables of one stage. `played` is any of its rounds: it gives the seeds that split ties."""
    stage, names = tournament.stage_settings[played.stage], people.by_account(_accounts(tables), viewer)
    seeds = {entry_id: seed for seed, entry_id in enumerate(played.field)} if stage.is_bracket else {}
    match_ids, results = snapshots.matches_of(Fixture.objects.filter(table__in=[table.pk for table in tables]))
    cards = []
    for table in tables:
        seated = {entry_id: names[account] for entry_id, account in zip(table.entries, table.players, strict=True)}
        matches = dict(zip(match_ids[table.pk], results[table.pk], strict=True))
        card = _card(stage, table, seated, seeds, matches)
        if tournament.in_person and _has_places_only(results[table.pk]):
            card = replace(card, sitters=[replace(sitter, result="") for sitter in card.sitters])
        cards.append(card)
    if stage.is_bracket and Ruling.objects.filter(match__fixture__table__in=tables).exists():
        finishers = {one.slot: one.finishers for one in bracket_of(tournament, played.stage)}
        cards = [_as_kept(card, finishers.get(card.table.slot)) for card in cards]
    return cards


def _has_places_only(matches: Sequence[formats.Match]) -> bool:
    """Places alone are stored with every score 0. A series shows match points, which need no scores."""
    return len(matches) == 1 and not any(matches[0].scores or ())


def _as_kept(card: TableCard, finishers: Sequence[int] | None) -> TableCard:
    """If later tables were kept after a correction, those who sat at them are the ones who went on."""
    if not (card.is_over and finishers) or set(finishers) != set(card.table.entries):
        return card
    went_on = set(finishers[: card.table.advance])
    sitters = [replace(sitter, goes_on=sitter.entry_id in went_on) for sitter in card.sitters]
    if sitters == card.sitters:
        return card
    names = listed(sitter.who.html for sitter in sitters if sitter.goes_on)
    sentence = _("A ruling changed this result, but the later tables were kept, so %(players)s went on.")
    return replace(card, sitters=sitters, kept=say(sentence, players=names))


def _accounts(tables: Sequence[Table]) -> list[int]:
    return [account for table in tables for account in table.players]


def _card(
    stage: formats.Stage,
    table: Table,
    seated: Mapping[int, Who],
    seeds: Mapping[int, int],
    matches: Mapping[str, formats.Match],
) -> TableCard:
    links = [MatchLink(pk, n, match.is_over, match.void) for n, (pk, match) in enumerate(matches.items(), 1)]
    result = formats.Pairing(tuple(table.entries), table.slot, tuple(matches.values()))
    sitters, ties = [Sitter(entry_id, who) for entry_id, who in seated.items()], []
    is_void = all(match.void for match in result.matches)
    if result.is_over and not stage.is_duplicate and (stage.is_bracket or not is_void):
        order = finishes(result, seeds)
        sitters = [_sitter(stage, table, finish, seated[finish.player], is_void) for finish in order]
        if stage.is_bracket:
            ties = [_("The table is void, so the seeds decide.")] if is_void else _ties(order, seated)
    name = wording.table_name(stage, table.slot, table.number)
    return TableCard(table, name, sitters, links, ties, _reasons(table, seated), is_duplicate=stage.is_duplicate)


def _sitter(stage: formats.Stage, table: Table, finish: formats.Finish, who: Who, is_void: bool) -> Sitter:
    place = finish.place if stage.is_bracket else finish.rank
    result = "" if is_void else wording.figure(finish.match_points if stage.matches_per_table > 1 else finish.score)
    return Sitter(finish.player, who, place, result, place <= (table.advance or 0), finish.forfeits > 0)


def _ties(order: Sequence[formats.Finish], seated: Mapping[int, Who]) -> list[str]:
    return [
        say(str(words), ahead=seated[ahead.player].html, behind=seated[behind.player].html)
        for ahead, behind in pairwise(order)
        if (words := wording.TIE_SENTENCES.get(ahead.split or ""))
    ]


def _reasons(table: Table, seated: Mapping[int, Who]) -> list[str]:
    pairs: dict[str, list[str]] = {reason["code"]: [] for reason in table.reasons}
    for reason in table.reasons:
        pairs[reason["code"]].append(listed((seated[one].html for one in reason.get("players", ())), " &amp; "))
    return [say(str(wording.SEATING_REASONS[code]), players=listed(named)) for code, named in pairs.items()]
