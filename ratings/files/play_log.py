"""The JSON file that the BG Stats app exports."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from foundation.spreadsheets import Problem, Unreadable
from foundation.spreadsheets.cells import name_key, tidy
from foundation.spreadsheets.decoding import UNKNOWN_ENCODING
from foundation.text.phrases import gettext_noop
from ratings.files.games import choose_game
from ratings.files.joining import told_apart
from ratings.files.layout import ResultRow
from ratings.files.placing import LOST, WON

NOT_A_PLAY_LOG = gettext_noop("This JSON file is not a whole BG Stats export: %(cause)s.")
TEAMS = gettext_noop("Match %(match)s is left out: it was played in teams.")
ANONYMOUS = gettext_noop("Match %(match)s is left out: one of its players is anonymous.")

_START = re.compile(r'\W*\{\s*"')
_SUM = re.compile(r"[+-]?\d{1,9}(?:[+-]\d{1,9})+")


class _Game(msgspec.Struct, rename="camel"):
    id: int
    name: str
    highest_wins: bool = True
    cooperative: bool = False


class _Player(msgspec.Struct, rename="camel"):
    id: int
    name: str = ""
    is_anonymous: bool = False


class _Seat(msgspec.Struct, rename="camel"):
    player_ref_id: int
    score: str | float | None = None
    rank: int | None = None
    winner: bool = False


class _Play(msgspec.Struct, rename="camel"):
    play_date: str
    game_ref_id: int
    player_scores: list[_Seat] = []
    ignored: bool = False
    uses_teams: bool = False


class _Export(msgspec.Struct):
    games: list[_Game]
    players: list[_Player]
    plays: list[_Play]


class PlayLog(NamedTuple):
    matches: list[tuple[str, list[ResultRow]]]  # each has its time as its id
    problems: list[Problem]
    lowest_wins: bool


def is_play_log(source: bytes | str) -> bool:
    start = source[:200]
    text = start if isinstance(start, str) else start.replace(b"\0", b"").decode("ascii", "ignore")
    return _START.match(text) is not None


def read_play_log(source: bytes | str, wanted_game: str) -> PlayLog:
    """Plays that the app was told to ignore are skipped."""
    text, export = _decoded(source)
    games = {game.id: game for game in export.games}
    plays = []
    for line, play in zip(_lines_of_plays(text), export.plays, strict=False):
        if not play.ignored and play.game_ref_id in games:
            plays.append((line, play, games[play.game_ref_id]))
    if not plays:
        return PlayLog([], [], lowest_wins=False)
    chosen = choose_game((tidy(game.name) for _, _, game in plays), wanted_game)
    plays = [(line, play, game) for line, play, game in plays if name_key(game.name) == chosen]

    people = told_apart((tidy(player.name), str(player.id)) for player in export.players if not player.is_anonymous)
    names = {int(person): name for (_, person), name in people.items()}
    matches, problems = [], []
    for line, play, game in plays:
        date = tidy(play.play_date)
        if play.uses_teams or game.cooperative:
            problems.append(Problem.at(line, TEAMS, match=date))
        elif any(seat.player_ref_id not in names for seat in play.player_scores):
            problems.append(Problem.at(line, ANONYMOUS, match=date))
        else:
            matches.append((date, _seats(ResultRow(line, date, ""), play.player_scores, names)))
    return PlayLog(matches, problems, lowest_wins=not plays[0][2].highest_wins)


def _decoded(source: bytes | str) -> tuple[str, _Export]:
    try:
        text = source if isinstance(source, str) else source.decode(json.detect_encoding(source))
        return text, msgspec.convert(json.loads(text.lstrip("\ufeff")), _Export, strict=False)
    except UnicodeError:
        raise Unreadable("unknown_encoding", UNKNOWN_ENCODING) from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise Unreadable("not_a_table", NOT_A_PLAY_LOG, cause=tidy(str(error))) from None


def _lines_of_plays(text: str) -> Iterator[int]:
    """Yields the line number of each play's date, and then repeats the last one without end."""
    line, position = 1, 0
    for found in re.finditer(r'"playDate"\s*:', text):
        line += text.count("\n", position, found.start())
        position = found.start()
        yield line
    while True:
        yield line


def _seats(match: ResultRow, seats: list[_Seat], names: dict[int, str]) -> list[ResultRow]:
    """The app fills in ranks and scores only when it is given them, and always marks the winners."""
    has_ranks = all(seat.rank for seat in seats)
    has_scores = all(_score(seat) for seat in seats) or not any(seat.winner for seat in seats)
    rows = []
    for seat in seats:
        row = match._replace(player=names[seat.player_ref_id], result=WON if seat.winner else LOST)
        if has_ranks:
            row = row._replace(rank=str(seat.rank))
        elif has_scores:
            row = row._replace(score=_score(seat))
        rows.append(row)
    return rows or [match]


def _score(seat: _Seat) -> str:
    """A score may be kept as the sum that was typed: 3+20-5."""
    text = "" if seat.score is None else tidy(str(seat.score)).replace(" ", "")
    if _SUM.fullmatch(text):
        return str(sum(map(int, re.findall(r"[+-]?\d+", text))))
    return text
