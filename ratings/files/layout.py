"""What a results file holds: its columns, its limits, and the matches that it is read into."""

from dataclasses import dataclass, field
from datetime import datetime

from foundation.spreadsheets import Column, Limits, Problem
from foundation.spreadsheets.file_limits import MB

UPLOAD_LIMITS = Limits(size=10 * MB, rows=200_000, unpacked_size=100 * MB, cells=2_000_000)
COMMAND_LIMITS = Limits(size=200 * MB, rows=4_000_000, unpacked_size=1000 * MB, cells=20_000_000)
MOST_SEATS = 64
LONGEST_NAME = 100
SHORTEST_MATCH, LONGEST_MATCH = 0.01, 100

HEADER = ("match", "played_at", "player", "rank")
COLUMNS = (
    Column(
        "match",
        "match, match id, match no, match number, match code, game id, game no, game number, game, heat, race, "
        "แมตช์, แมทช์, แมตช์ที่, รหัสแมตช์, นัด, นัดที่, เกม, เกมที่, trận, trận đấu, mã trận, trận số, ván, ván đấu",
    ),
    Column("round", "round, round no, round number, รอบ, รอบที่, vòng, vòng đấu"),
    Column("table", "table, table id, table no, table number, board, โต๊ะ, โต๊ะที่, bàn, bàn số"),
    Column("id", "id, รหัส, mã"),
    Column(
        "played_at",
        "played at, played on, date played, match date, game date, date, date time, date and time, played, when, "
        "timestamp, day, วันที่, วันที่แข่ง, วันที่แข่งขัน, วันที่เล่น, วันเวลา, วันเดือนปี, วัน, "
        "ngày, ngày đấu, ngày thi đấu, ngày chơi, ngày giờ, ngày tháng",
    ),
    Column("time", "time, start time, time played, เวลา, giờ, thời gian"),
    Column(
        "player",
        "player, player name, name, full name, user name, user, participant, competitor, entrant, member, player id, "
        "players, nickname, team, ผู้เล่น, ชื่อผู้เล่น, ชื่อ, ชื่อ นามสกุล, ชื่อ สกุล, ผู้เข้าแข่งขัน, "
        "người chơi, tên người chơi, họ và tên, họ tên, tên, vận động viên, vđv, kỳ thủ",
    ),
    Column(
        "rank",
        "rank, place, position, placing, placement, finish, finishing position, finish position, final rank, "
        "final place, pos, ranking, standing, อันดับ, อันดับที่, ลำดับที่ได้, hạng, thứ hạng, xếp hạng, vị trí",
    ),
    # Not plain “length”: in a club's file that would more likely be minutes.
    Column("relative_length", "relative length"),
)


@dataclass(frozen=True, slots=True)
class PastMatch:
    id: str
    """As in the file. Clubs that number each evening's matches from 1 repeat it, so it is unique only with the time."""
    played_at: datetime
    players: tuple[str, ...]
    ranks: tuple[int, ...]
    line: int = field(default=0, compare=False)
    length: float = 1.0  # as a multiple of the game's usual match


@dataclass(frozen=True, slots=True)
class Results:
    matches: tuple[PastMatch, ...]
    problems: tuple[Problem, ...]
