"""What the formats are told about an event, and the rounds that they answer with."""

from typing import Literal, NamedTuple

from msgspec import Struct

Player = int
Format = Literal["swiss", "league", "knockout", "double_elimination", "duplicate"]
Status = Literal["active", "withdrawn", "disqualified"]

FORMATS: tuple[Format, ...] = ("swiss", "league", "knockout", "double_elimination", "duplicate")
TIEBREAKS = ("opponents", "head_to_head", "wins", "beaten", "match_points", "score", "seed")
DEFAULT_TIEBREAKS = ("opponents", "head_to_head", "wins")
DUPLICATE_TIEBREAKS = ("wins", "score", "seed")  # the others need opponents
RIVALS = ("easy", "normal", "expert")
# An event keeps the version that it started with, so an upgrade never changes its places. See docs/formats.md.
SCORING_VERSION = 2
AUTO = "auto"  # a pool that is sized to the field
MOST_ROUNDS_AT_ONCE = 40  # each is another table for every player


class Stage(Struct, frozen=True):
    """One stage's settings. `read_stages` makes them from JSON and `msgspec.to_builtins` turns them back."""

    format: Format
    table_size: int
    rounds: int | None = None  # Swiss; without it a league runs until everyone has met about once
    cut: int | None = None  # how many of the previous stage's best (or of the top seeds) play this one
    advance: int | None = None  # brackets: how many of each table go on; half the table if left out
    groups: int = 1  # leagues
    matches_per_table: int = 1
    tiebreaks: tuple[str, ...] = DEFAULT_TIEBREAKS
    reset: bool = True  # double elimination: a second final if the lower bracket's player wins the first
    round_limit: int | None = None  # seconds; only carried
    at_once: bool = False  # leagues: all rounds start together, and `round_limit` is for them all
    rivals: str = "normal"  # duplicate: the level of the house bots at each table
    pool: int | Literal["auto"] = 1  # duplicate: each of an entrant's deals is drawn from so many

    @property
    def is_duplicate(self) -> bool:
        return self.format == "duplicate"

    @property
    def is_bracket(self) -> bool:
        return self.format in ("knockout", "double_elimination")

    @property
    def going_on(self) -> int:
        return self.advance or self.table_size // 2


class Entrant(Struct, frozen=True):
    """A place in the event. A substitute who is to inherit its results keeps its `id`. Late entry needs no flag."""

    id: Player
    status: Status = "active"
    apart: tuple[str, ...] = ()  # entrants who share any label are kept apart


class Outcome(NamedTuple):
    """How one seat did in one match."""

    rank: int
    score: int


class Match(Struct, frozen=True):
    """`ranks`, `scores` and `tiebreaks` follow `players`, who are in seat order. No ranks and not void: still open."""

    players: tuple[Player, ...]
    ranks: tuple[int, ...] | None = None
    scores: tuple[int, ...] = ()
    tiebreaks: tuple[int, ...] = ()
    forfeits: tuple[Player, ...] = ()
    void: bool = False
    # In a duplicate stage:
    deal: str = ""  # which of its pool
    par: tuple[Outcome, ...] = ()  # of the house bots in the entrant's seat, once it is known
    unfinished: bool = False  # it has ranks, but the entrant resigned or ran out of time

    @property
    def is_over(self) -> bool:
        return self.void or self.ranks is not None


class Slot(NamedTuple):
    """Where a table stands in its stage. Stored as text, such as `lower-2-1`."""

    # swiss, duplicate, group, rest (a bye worth nothing), main (a knockout before its final), upper, lower, final
    # or reset
    side: str
    level: int  # the round within that side of a bracket, a league's group, or 1
    number: int  # from the top of the drawing

    def __str__(self) -> str:
        return f"{self.side}-{self.level}-{self.number}"

    @classmethod
    def read(cls, text: str) -> "Slot":
        side, level, number = text.split("-")
        return cls(side, int(level), int(number))


class Source(Struct, frozen=True):
    """Who fills a seat in a bracket: the finisher in `place` at `slot`, or with no slot, seed number `place`."""

    slot: str | None
    place: int


class Reason(Struct, frozen=True):
    """Why a table is as it is. `repeat` and `not_kept_apart` name a pair that could not be avoided."""

    code: Literal[
        "seeded", "same_points", "close_points", "schedule", "reseated", "bracket", "repeat", "not_kept_apart"
    ]
    players: tuple[Player, ...] = ()


class Pairing(Struct, frozen=True):
    """Hand back `players`, `slot` and `matches`. The rest explains a new table and is never read again."""

    players: tuple[Player, ...]  # in the seat order of the first match
    slot: str
    matches: tuple[Match, ...] = ()
    advance: int | None = None  # brackets: how many go on from here
    sources: tuple[Source, ...] = ()  # brackets: one for each of `players`
    reasons: tuple[Reason, ...] = ()

    @property
    def is_over(self) -> bool:
        return bool(self.matches) and all(match.is_over for match in self.matches)


class Bye(Struct, frozen=True):
    player: Player
    slot: str

    @property
    def points(self) -> int:
        return 0 if self.slot.startswith("rest-") else 1


class Round(Struct, frozen=True):
    """Store `field` and `absent` as given. To swap or substitute, change the players of tables and byes, not slots."""

    stage: int  # an index into `Event.stages`
    number: int  # from 1 in each stage
    tables: tuple[Pairing, ...]
    byes: tuple[Bye, ...] = ()
    field: tuple[Player, ...] = ()  # all who belong to the stage so far, in its seed order
    absent: tuple[Player, ...] = ()  # the entrants who were not active when it was paired

    @property
    def is_over(self) -> bool:
        return all(table.is_over for table in self.tables)

    @property
    def present(self) -> list[Player]:
        return [player for table in self.tables for player in table.players] + [bye.player for bye in self.byes]


class Adjustment(Struct, frozen=True):
    """Points given, or taken if negative, in one stage. They count to three decimal places."""

    player: Player
    stage: int
    points: float


class Event(Struct, frozen=True):
    """Everything that pairing and standings depend on. Equal events always give equal answers."""

    stages: tuple[Stage, ...]
    entrants: tuple[Entrant, ...]  # top seed first; keep those who have left
    rounds: tuple[Round, ...] = ()  # in the order played
    adjustments: tuple[Adjustment, ...] = ()
    seed: int | str = 0
    min_seats: int = 2
    scoring_version: int = SCORING_VERSION
    is_finished: bool = False  # so a table that a corrected result calls for will never be played

    @property
    def evens_out_groups(self) -> bool:
        """Version 1 compared groups by total points, and cut straight down the standings."""
        return self.scoring_version >= 2

    @property
    def active(self) -> set[Player]:
        return {entrant.id for entrant in self.entrants if entrant.status == "active"}

    @property
    def latest_rounds(self) -> list[Round]:
        """The latest round, with any that started together with it."""
        if self.rounds and self.stages[self.rounds[-1].stage].at_once:
            return self.rounds_of(self.rounds[-1].stage)
        return list(self.rounds[-1:])

    @property
    def has_open_table(self) -> bool:
        return not all(played.is_over for played in self.latest_rounds)

    def rounds_of(self, stage: int) -> list[Round]:
        return [played for played in self.rounds if played.stage == stage]


class Over(Struct, frozen=True):
    """No round is left to play."""

    reason: Literal["completed", "too_few_players"]


class Draw(NamedTuple):
    """What a format decides about a round."""

    tables: list[Pairing]
    byes: list[Bye]
