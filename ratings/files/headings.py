"""The words that head a results file's columns, and what one heading means by itself."""

import re
from typing import NamedTuple

from foundation.spreadsheets import Column
from foundation.spreadsheets.headers import meaning_of, words_of
from foundation.spreadsheets.ordinals import read_rank

# A sheet of standings has players, ranks and scores too, so the columns that only matches have weigh more.
COLUMNS = (
    Column(
        "match",
        "match, match id, match no, match number, match code, game id, game no, game number, game, heat, race, "
        "แมตช์, แมทช์, แมตช์ที่, รหัสแมตช์, นัด, นัดที่, เกม, เกมที่, trận, trận đấu, mã trận, trận số, ván, ván đấu",
        weight=3,
    ),
    Column("round", "round, round no, round number, รอบ, รอบที่, vòng, vòng đấu", weight=3),
    Column("table", "table, table id, table no, table number, board, โต๊ะ, โต๊ะที่, bàn, bàn số", weight=3),
    Column("id", "id, รหัส, mã"),
    Column(
        "played_at",
        "played at, played on, date played, match date, game date, date, date time, date and time, played, when, "
        "timestamp, day, วันที่, วันที่แข่ง, วันที่แข่งขัน, วันที่เล่น, วันเวลา, วันเดือนปี, วัน, "
        "ngày, ngày đấu, ngày thi đấu, ngày chơi, ngày giờ, ngày tháng",
        weight=3,
    ),
    Column("time", "time, start time, time played, เวลา, giờ, thời gian"),
    Column("year", "year, ปี, năm"),
    Column("month", "month, เดือน, tháng"),
    Column(
        "event",
        "event, tournament, season, session, week, stage, division, league, group, pool, pod, room, lobby, court, "
        "venue, location, leg, set, hanchan, รายการ, ฤดูกาล, กลุ่ม, สาย, ห้อง, giải, giải đấu, mùa giải, bảng, phòng",
    ),
    Column("title", "game name, game title, board game, ชื่อเกม, trò chơi, tên trò chơi"),
    Column(
        "player",
        "player, player name, name, full name, user name, user, participant, competitor, entrant, member, player id, "
        "players, nickname, team, ผู้เล่น, ชื่อผู้เล่น, ชื่อ, ชื่อ นามสกุล, ชื่อ สกุล, ผู้เข้าแข่งขัน, "
        "người chơi, tên người chơi, họ và tên, họ tên, tên, vận động viên, vđv, kỳ thủ",
    ),
    Column("first_name", "first name, given name, forename, ชื่อจริง"),
    Column("middle_name", "middle name, middle initial, ชื่อกลาง"),
    Column("surname", "surname, last name, family name, last initial, นามสกุล, สกุล"),
    Column("leading_surname", "họ, họ đệm, họ lót, họ và tên đệm, họ và tên lót"),
    Column("leading_middle_name", "tên đệm, tên lót"),
    Column("player_id", "member id, member no, member number, membership number, user id, รหัสสมาชิก, mã thành viên"),
    Column(
        "rank",
        "rank, place, position, placing, placement, finish, finishing position, finish position, final rank, "
        "final place, pos, ranking, standing, อันดับ, อันดับที่, ลำดับที่ได้, hạng, thứ hạng, xếp hạng, vị trí",
    ),
    Column(
        "score",
        "final score, total score, score, total points, total, points, pts, chips, vp, victory points, "
        "คะแนนรวม, คะแนน, แต้ม, tổng điểm, điểm, điểm số, tỷ số, tỉ số",
        hints="score, points, goals",
    ),
    Column("result", "result, outcome, w l, w l d, win loss, draw, tie, ผล, ผลการแข่งขัน, kết quả"),
    Column("winner", "winner, winners, winner name, won by, won, win, ผู้ชนะ, ชนะ, người thắng, thắng"),
    Column("loser", "loser, losers, loser name, last place, ผู้แพ้, แพ้, người thua, thua"),
    # Not plain “length”: in a club's file that would more likely be minutes.
    Column("relative_length", "relative length"),
    # These two only help to find the header of a file that has a whole match in each row.
    Column("one_side", "home, white, east, 1st, 1st place", hints="player, home"),
    Column("other_side", "away, black, south, opponent, 2nd, 2nd place", hints="player, away"),
)

_NUMBERING = re.compile(r" (?:id|no|nr|num|number|name)$")
_VALUE = re.compile(r"\b(?:scores?|points?|pts|goals?|chips|total|vp|điểm(?: số)?)\b|คะแนน|แต้ม")
_RANK = re.compile(r"\b(?:rank|place|position|pos|finish|hạng)\b|อันดับ")
_PLAYER = re.compile(r"\b(?:player|name|team|seat|side|p(?= \d)|người chơi|đội)\b|ผู้เล่น|ชื่อ|ทีม")
_FILLER = re.compile(r"\b(?:final|no|of|s(?= .))\b|คนที่")
_SIDE = re.compile(r"east|south|west|north|home|away|white|black|red|blue|opponent|đông|nam|tây|bắc|trắng|đen")
_SEAT_NUMBER = re.compile(r"\d\d?|[a-z]")
_SEAT_SYNONYMS = {
    **dict.fromkeys(["visitor", "visiting", "guest", "khách", "เยือน"], "away"),
    **dict.fromkeys(["nhà", "chủ nhà", "เหย้า", "เจ้าบ้าน"], "home"),
    **dict.fromkeys(["opp", "đối thủ", "คู่แข่ง"], "opponent"),
    **{"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"},
}
_PLACE_WORDS = {"gold": 1, "champion": 1, "silver": 2, "runner up": 2, "bronze": 3}


class Meaning(NamedTuple):
    doubt: int  # of two columns with one key, the one with less doubt is used
    key: str


class SeatHeading(NamedTuple):
    """“Score East” is SeatHeading("score", "east", "score"), and “Player” is SeatHeading("player", "", "")."""

    role: str
    seat: str
    word: str


def meaning(heading: str) -> Meaning:
    """Its key in `COLUMNS`, or "" if it has none. “Event no” means what “Event” does."""
    if found := meaning_of(heading, COLUMNS):
        return Meaning(*found)
    found = meaning_of(_NUMBERING.sub("", words_of(heading).strip()), COLUMNS)
    if found and found[1] in ("match", "round", "table", "event"):
        return Meaning(0, "event")
    return Meaning(0, "")


def seat_heading(heading: str) -> SeatHeading | None:
    """What a heading means in a file that has columns for each seat."""
    words = _spaced(heading)
    value = _VALUE.search(words) or _RANK.search(words)
    seat = _FILLER.sub(" ", _PLAYER.sub(" ", _RANK.sub(" ", _VALUE.sub(" ", words))))
    seat = " ".join(seat.split())
    seat = _SEAT_SYNONYMS.get(seat, seat)
    if not _SIDE.fullmatch(seat):
        is_labelled = value or _PLAYER.search(words)
        if not is_labelled or (seat and not _SEAT_NUMBER.fullmatch(seat)):
            return None
    if value is None:
        return SeatHeading("player", seat, "")
    return SeatHeading("score" if value.re is _VALUE else "rank", seat, value[0])


def place_heading(heading: str) -> int:
    """The place that a heading such as “2”, “2nd”, “Place 2” or “Runner-up” names, or 0."""
    words = " ".join(_RANK.sub(" ", words_of(heading)).split())
    if _PLAYER.search(words) and _RANK.search(words_of(heading)):  # “1st place name”, but not “1st player”
        words = _PLAYER.sub("", words).strip()
    return _PLACE_WORDS.get(words) or read_rank(words) or read_rank(_RANK.sub("", _spaced(heading)).strip())


def _spaced(heading: str) -> str:
    return " ".join(re.sub(r"(\d+)", r" \1 ", words_of(heading[:200])).split())
