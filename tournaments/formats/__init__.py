"""Tournament formats, as pure functions of an `Event`: its stages, entrants, rounds so far and adjustments.

    event = Event(read_stages(json, game.min_seats, game.max_seats), entrants, rounds, adjustments, seed)
    drawn = next_round(event)           # unless it `has_open_table`; a Round, or Over with a reason
    starting_together(event, drawn)     # that round, and in a league played `at_once` all the others too
    for table in drawn.tables:          # one match for each seat order
        rotations(table.players, event.stages[drawn.stage].matches_per_table)

Keep of each round its `stage`, `number`, `field`, `absent` and byes (player and slot), and of each table its `players`
and `slot`, and hand them back with the matches' results. All values are frozen `msgspec.Struct`s, so
`msgspec.to_builtins` and `msgspec.convert` take them to and from JSON. Players are whole numbers of your choosing.

    standings(event)                    # everyone's place; standings(event, stage) for one stage, with the arithmetic
    table_result(event, stage, table)   # a series added up, and what split equal ranks
    bracket(event, stage)               # every table of a bracket, played or not, to draw
    knock_on(before, after)             # the later rounds that a corrected result bears on
    outline(stages, players)            # rounds, table sizes and repeats, before anyone has entered
    rounds_left(event)                  # the most rounds still to be paired, stage by stage
    chances(event, play, runs)          # to win and to make the cut; `play_out` is a single run

History may be edited freely: swap players between a round's tables and byes, put another entrant in a seat, void or
correct any match. Change an entrant's `status` to withdraw, disqualify or bring them back; append one for late entry,
which a first stage takes if it has no cut and is a Swiss, a duplicate stage or a league played round by round.
See docs/formats.md for the rules.
"""

from tournaments.formats.chaining import Knock, RoundStillOpen, bracket, knock_on, next_round, starting_together
from tournaments.formats.elimination import BracketTable
from tournaments.formats.forecast import (
    Chances,
    RoundOutline,
    StageOutline,
    chances,
    most_rounds,
    outline,
    play_out,
    play_out_work,
    rounds_left,
)
from tournaments.formats.league import prepare_schedules
from tournaments.formats.ranking import Standing, standings, table_result
from tournaments.formats.scoring import RoundPoints
from tournaments.formats.settings import BadStages, read_stages
from tournaments.formats.table_results import Finish, rotations
from tournaments.formats.values import (
    DEFAULT_TIEBREAKS,
    FORMATS,
    SCORING_VERSION,
    TIEBREAKS,
    Adjustment,
    Bye,
    Entrant,
    Event,
    Match,
    Outcome,
    Over,
    Pairing,
    Reason,
    Round,
    Slot,
    Source,
    Stage,
)

__all__ = [
    "DEFAULT_TIEBREAKS",
    "FORMATS",
    "SCORING_VERSION",
    "TIEBREAKS",
    "Adjustment",
    "BadStages",
    "BracketTable",
    "Bye",
    "Chances",
    "Entrant",
    "Event",
    "Finish",
    "Knock",
    "Match",
    "Outcome",
    "Over",
    "Pairing",
    "Reason",
    "Round",
    "RoundOutline",
    "RoundPoints",
    "RoundStillOpen",
    "Slot",
    "Source",
    "Stage",
    "StageOutline",
    "Standing",
    "bracket",
    "chances",
    "knock_on",
    "most_rounds",
    "next_round",
    "outline",
    "play_out",
    "play_out_work",
    "prepare_schedules",
    "read_stages",
    "rotations",
    "rounds_left",
    "standings",
    "starting_together",
    "table_result",
]
