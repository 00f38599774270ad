"""The layouts with a whole match in each row: two sides, seats across, and places across."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from foundation.spreadsheets import Problem, name_key
from foundation.spreadsheets.cells import plain_number
from foundation.text.phrases import gettext_noop
from ratings.files.grouping import REPEATED
from ratings.files.headings import seat_heading
from ratings.files.joining import date_text, full_name, in_date_order, in_name_order
from ratings.files.layout import ResultRow
from ratings.files.placing import DREW, LOST, WON, names_in, outcome_of, scores_in
from ratings.files.roles import Roles, UnclearColumns
from ratings.files.table import Table

MAY_HOLD_PLAYERS = gettext_noop("The column “%(heading)s” seems to name more players. Say what each column is.")

# From a row's cells, and a `ResultRow` that holds what its seats share, to the seats.
SeatReader = Callable[[Sequence[str], ResultRow], list[ResultRow]]

_NOBODY = ("", "-", "--", "–", "—", "n/a", "bye")
_SIDE_LETTERS = {"h": "home", "a": "away"}


def read_match_rows(table: Table, roles: Roles) -> tuple[list[tuple[str, list[ResultRow]]], list[Problem]]:
    """Each match's id, which may be "", and its seats."""
    read_seats = _seat_reader(table, roles)
    date_columns = in_date_order(table, roles["played_at"])
    # An evening's date or round may stand on its first row only.
    shared = {column: table.filled_down(column) for column in date_columns + roles["round"]}
    matches, problems = [], []
    first_lines: dict[object, int] = {}
    for index, (line, row) in enumerate(table.rows):
        cells = [shared[column][index] if column in shared else cell for column, cell in enumerate(row)]
        length = "".join(cells[column] for column in roles["relative_length"][:1])
        round_ = "".join(plain_number(cells[column]) for column in roles["round"][:1])
        seats = read_seats(cells, ResultRow(line, date_text(cells, date_columns), "", length=length, round=round_))
        match_id = " / ".join(plain_number(cells[column]) for column in roles["match"] if cells[column])
        # With no match id, the same row twice is a rematch.
        if match_id and first_lines.setdefault(tuple(cells), line) != line:
            problems.append(Problem.at(line, REPEATED, first=first_lines[tuple(cells)]))
        elif seats:
            matches.append((match_id, seats))
        else:
            matches.append((match_id, [ResultRow(line, date_text(cells, date_columns), "")]))
    if any(_seat_of(table, column) == "opponent" for column in roles["player"]):
        matches = _without_mirrors(matches)
    return matches, problems


def check_for_more_players(table: Table, roles: Roles) -> None:
    """Raises `UnclearColumns` if an unused column names players who are in no other column of their rows."""
    used = roles.by_column()
    seats = roles["player"] or [column for _, column in roles.places]
    players = {cell for column in seats for cell in table.filled_cells(column)}
    for column, heading in enumerate(table.headings):
        if column in used or table.holds_numbers(column):
            continue
        rows = [cells for _, cells in table.rows if cells[column] not in _NOBODY]
        unseated = [cells[column] for cells in rows if all(cells[column] != cells[seat] for seat in seats)]
        if len(unseated) == len(rows) and players.intersection(unseated):
            raise UnclearColumns(MAY_HOLD_PLAYERS, heading=heading)


def _seat_reader(table: Table, roles: Roles) -> SeatReader:
    if roles.players:
        return _seats_across(table, roles)
    if len(roles.places) > 1:
        return _places_across(table, roles)
    return _names_across(table, roles)


def _seats_across(table: Table, roles: Roles) -> SeatReader:
    surnames, ranks, scores = (_by_seat(table, roles, role) for role in ("surname", "rank", "score"))
    names = [in_name_order(table, name, surname) for name, surname in zip(roles.players, surnames, strict=True)]
    sides = {_seat_of(table, name[0]): columns for name, columns in zip(roles.players, names, strict=True)}

    def read(cells: Sequence[str], match: ResultRow) -> list[ResultRow]:
        seats = []
        for name, rank_column, score_column in zip(names, ranks, scores, strict=True):
            player = full_name(cells, name)
            rank, score = (" ".join(cells[column] for column in each) for each in (rank_column, score_column))
            if player.casefold() not in _NOBODY:
                seats.append(match._replace(player=player, rank=rank, score=score))
            elif rank not in _NOBODY or score not in (*_NOBODY, "0"):
                seats.append(match._replace(rank=rank, score=score))  # to be reported as naming no player
        for role in ("result", "winner"):
            for column in roles[role]:
                result = cells[column]
                side = _SIDE_LETTERS.get(result.casefold(), result.casefold()) if "home" in sides else result.casefold()
                is_a_name = any(name_key(seat.player) == name_key(result) for seat in seats)
                if side and side in sides and not is_a_name:
                    result = full_name(cells, sides[side])
                seats = _with_result(seats, result, names_winner=role == "winner")
        return seats

    return read


def _by_seat(table: Table, roles: Roles, role: str) -> list[list[int]]:
    """For each player, the column of this role, if any. “Score East” goes to “East”, and the rest go in order."""
    free = roles[role]
    paired: list[list[int]] = []
    for name in roles.players:
        seat = _seat_of(table, name[0])
        own = [column for column in free if seat and _seat_of(table, column) == seat][:1]
        free = [column for column in free if column not in own]
        paired.append(own)
    for own in paired:
        if free and not own:
            own.append(free.pop(0))
    return paired


def _seat_of(table: Table, column: int) -> str:
    heading = seat_heading(table.headings[column])
    return heading.seat if heading else ""


def _with_result(seats: list[ResultRow], cell: str, *, names_winner: bool) -> list[ResultRow]:
    """A result is two scores, the winner's name or number, or how the first side fared."""
    text, outcome = name_key(cell), outcome_of(cell)
    players = [name_key(seat.player) for seat in seats]
    if text in _NOBODY or not seats:
        return seats
    if text in players:
        results = [WON if player == text else LOST for player in players]
    elif outcome == DREW or (text == "x" and len(seats) == 2):
        results = [DREW] * len(seats)
    elif len(seats) != 2:
        return _with_other_result(seats, cell)
    elif scores := scores_in(cell):
        return [seat._replace(score=score) for seat, score in zip(seats, scores, strict=True)]
    elif text == "1" or (outcome == WON and not names_winner):
        results = [WON, LOST]
    elif text == "2" or (outcome == LOST and not names_winner):
        results = [LOST, WON]
    else:
        return _with_other_result(seats, cell)
    return [seat._replace(result=result) for seat, result in zip(seats, results, strict=True)]


def _with_other_result(seats: list[ResultRow], cell: str) -> list[ResultRow]:
    """It may name several winners. If not, it is reported when the match is placed."""
    if outcome_of(cell):  # “yes” would be taken as the first seat's own result
        return seats
    return [seats[0]._replace(result=cell), *seats[1:]]


def _places_across(table: Table, roles: Roles) -> SeatReader:
    places = roles.places
    known = {name_key(cell) for _, column in places for cell in set(table.filled_cells(column))}

    def read(cells: Sequence[str], match: ResultRow) -> list[ResultRow]:
        is_draw = any(_says_draw(table.headings[column], cells[column]) for column in roles["result"])
        seats = []
        for place, column in places:
            if cells[column].casefold() in _NOBODY:
                continue
            # “Ana & Ben” is a tie if both also play under their own names, and otherwise one name.
            names = names_in(cells[column])
            if not all(name_key(name) in known for name in names):
                names = [cells[column]]
            seats += [match._replace(player=name, rank="1" if is_draw else str(place)) for name in names]
        if seats and seats[0].rank != "1":
            seats.append(match._replace(rank="1"))  # to be reported as naming no player
        return seats

    return read


def _says_draw(heading: str, cell: str) -> bool:
    if outcome_of(heading) == DREW and outcome_of(cell) == WON:  # “Draw: yes”
        return True
    return outcome_of(cell) == DREW


def _names_across(table: Table, roles: Roles) -> SeatReader:
    """Each player has a column of ranks or scores, under their own name."""
    by_rank = len(roles["rank"]) > 1

    def read(cells: Sequence[str], match: ResultRow) -> list[ResultRow]:
        seats = []
        for column in roles["rank" if by_rank else "score"]:
            if cells[column] not in _NOBODY:
                seat = match._replace(player=table.headings[column])
                seats.append(seat._replace(rank=cells[column]) if by_rank else seat._replace(score=cells[column]))
        return seats

    return read


def _without_mirrors(matches: list[tuple[str, list[ResultRow]]]) -> list[tuple[str, list[ResultRow]]]:
    """Under “Player” and “Opponent”, a match is often listed once from each side."""
    unpaired: defaultdict[object, int] = defaultdict(int)
    kept = []
    for match_id, seats in matches:
        sides = tuple(
            (seat.date, seat.round, name_key(seat.player), seat.rank, seat.score, seat.result) for seat in seats
        )
        if unpaired[sides[::-1]]:
            unpaired[sides[::-1]] -= 1
        else:
            unpaired[sides] += 1
            kept.append((match_id, seats))
    return kept
