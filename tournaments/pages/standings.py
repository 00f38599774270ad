"""Standings, a page at a time, for tournaments/parts/standings.html."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.template.defaultfilters import floatformat

from tournaments import formats
from tournaments.models import Entry, EntryStatus, Status, Tournament
from tournaments.pages import people, wording
from tournaments.pages.people import Who
from tournaments.policy.access import Viewer
from tournaments.queries import standings, win_chances

PER_PAGE = 50


@dataclass(frozen=True)
class Row:
    standing: formats.Standing
    entry: Entry
    who: Who
    points: str
    tiebreaks: list[str]
    split: str  # what puts it ahead of the next row
    is_shared: bool
    win: str
    cut: str

    @property
    def margin(self) -> str:
        margin = self.standing.margin
        return "" if margin is None else floatformat(margin, 1)

    @property
    def has_left(self) -> bool:
        return self.entry.status != EntryStatus.ENTERED


@dataclass(frozen=True)
class StandingsPage:
    tournament: Tournament
    page: "Page[formats.Standing]"
    rows: list[Row]
    own: Row | None  # the viewer's, on whichever page it is
    tiebreaks: list[str]  # the columns' names
    has_points: bool
    has_groups: bool

    @property
    def has_chances(self) -> bool:
        return any(row.win for row in self.rows)

    @property
    def has_margins(self) -> bool:
        return self.has_points and any(row.margin for row in self.rows)

    @property
    def has_cut_chances(self) -> bool:
        return any(row.cut for row in self.rows)

    @property
    def own_is_elsewhere(self) -> bool:
        return self.own is not None and not any(row.who.is_viewer for row in self.rows)


def standings_sheet(
    tournament: Tournament, stage: int | None, viewer: Viewer, page_number: str | None = None, per_page: int = PER_PAGE
) -> StandingsPage:
    """One stage's (from 0), or with None the whole tournament's."""
    table = standings.standings_of(tournament, stage, may_lag=True)
    page = Paginator(table, per_page).get_page(page_number)
    own_entry = tournament.entries.filter(player=viewer.pk if viewer else None).values_list("pk", flat=True).first()
    own = [at for at, row in enumerate(table) if row.player == own_entry]
    shown = range(max(page.start_index() - 1, 0), page.end_index())
    # Figures of different stages do not compare, so they are shown only where all rows have the same.
    stages = {row.stage for row in table if row.stage is not None}
    settings = tournament.stage_settings[stages.pop()] if len(stages) == 1 else None
    has_points = settings is not None and not settings.is_bracket
    names = settings.tiebreaks if settings and has_points else ()
    rows = _rows(tournament, table, [*shown, *own], names, viewer)
    headings = [str(wording.TIEBREAK_NAMES[name]) for name in names]
    has_groups = has_points and any(row.group for row in page)
    return StandingsPage(
        tournament, page, rows[: len(shown)], rows[-1] if own else None, headings, has_points, has_groups
    )


def _rows(
    tournament: Tournament, table: Sequence[formats.Standing], places: list[int], names: Sequence[str], viewer: Viewer
) -> list[Row]:
    chances = win_chances.chances_of(tournament) if tournament.status == Status.RUNNING else {}
    whole = {name for name in names if all(table[at].tiebreaks.get(name, 0) % 1 == 0 for at in places)}
    rows = []
    for at, (row, entry) in zip(places, standings.with_entries([table[at] for at in places]), strict=False):
        likely = chances.get(entry.pk)
        rows.append(
            Row(
                row,
                entry,
                people.who(entry.player, viewer),
                _aligned(row.points),
                [_aligned(row.tiebreaks[name], name in whole) if name in row.tiebreaks else "" for name in names],
                str(wording.SPLIT_NAMES.get(row.split or "", "")),
                sum(other.rank == row.rank for other in table[max(at - 1, 0) : at + 2]) > 1,
                wording.chance(likely.win if likely else None),
                wording.chance(likely.cut if likely else None),
            )
        )
    return rows


def _aligned(number: float, column_is_whole: bool = False) -> str:
    return floatformat(number, 0 if column_is_whole else 2).replace("-", "−")
