"""Looking ahead: the shape that an event will take, and playing out the rest of it."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from tournaments.formats import league
from tournaments.formats.chaining import next_round
from tournaments.formats.ranking import standings
from tournaments.formats.schedules import repeats
from tournaments.formats.seats import fewest_shared_pairs, table_sizes
from tournaments.formats.series import rotations
from tournaments.formats.shapes import plan
from tournaments.formats.values import Event, Match, Pairing, Player, Round, Stage

# Given one match's players in seat order, their ranks.
Play = Callable[[tuple[Player, ...]], Sequence[int]]


class RoundOutline(Struct, frozen=True):
    sizes: tuple[int, ...]  # one for each table
    byes: int
    if_needed: bool = False  # a reset


class StageOutline(Struct, frozen=True):
    players: int
    rounds: tuple[RoundOutline, ...]
    repeats: int = 0  # meetings of pairs who have met before: a league's own count, or the fewest that a Swiss allows


class Chances(Struct, frozen=True):
    win: float  # a shared first place is divided
    cut: float | None  # of playing in the next stage; None in the last


def outline(stages: Sequence[Stage], players: int, min_seats: int = 2) -> list[StageOutline]:
    """Each stage's shape if `players` enter and nobody leaves."""
    outlines = []
    for stage in stages:
        players = min(players, stage.cut or players)
        if players < min_seats:
            outlines.append(StageOutline(players, ()))
        elif stage.is_bracket:
            outlines.append(_bracket_outline(stage, players))
        elif stage.format == "league":
            outlines.append(_league_outline(stage, players, min_seats))
        else:
            outlines.append(_swiss_outline(stage, players, min_seats))
    return outlines


def rounds_left(event: Event) -> list[int]:
    """For each stage, the most rounds that are yet to be paired, whoever leaves or returns. For `ends_by`."""
    left, players = [], len(event.entrants)
    current = event.rounds[-1].stage if event.rounds else 0
    for index, stage in enumerate(event.stages):
        rounds, players = event.rounds_of(index), min(players, stage.cut or players)
        most = _most_rounds(stage, len(rounds[0].field) if rounds else players, event.min_seats, bool(rounds))
        left.append(max(0, most - len(rounds)) if index >= current else 0)
    return left


@lru_cache(maxsize=1024)
def _most_rounds(stage: Stage, players: int, min_seats: int, begun: bool) -> int:
    """Until a stage begins its field may shrink, and a slightly smaller one, at smaller tables, can take longer."""
    if players < min_seats or stage.rounds:
        return (stage.rounds or 0) * (players >= min_seats)
    if stage.format == "league":
        largest = max(map(len, league.first_groups(stage, range(players), min_seats)))
        return max(league.length(stage, count) for count in range(max(2, largest - 64), largest + 1))
    fewest = players if begun or stage.table_size == 2 else max(2, players - 2 * stage.table_size)
    shape = Stage(stage.format, stage.table_size, advance=stage.advance, reset=stage.reset)
    return max(_bracket_length(shape, count) for count in range(fewest, players + 1))


@lru_cache(maxsize=4096)
def _bracket_length(shape: Stage, players: int) -> int:
    """Kept apart from the plans, which are large: each new entrant asks again about nearly the same head counts."""
    return plan(shape, players)[-1].step


def _bracket_outline(stage: Stage, players: int) -> StageOutline:
    nodes, rounds = plan(stage, players), []
    for step in range(1, nodes[-1].step + 1):
        now = [node for node in nodes if node.step == step]
        sizes = tuple(len(node.sources) for node in now if len(node.sources) > 1)
        rounds.append(RoundOutline(sizes, len(now) - len(sizes), now[0].slot.startswith("reset")))
    return StageOutline(players, tuple(rounds))


def _swiss_outline(stage: Stage, players: int, min_seats: int) -> StageOutline:
    sizes, rounds = table_sizes(players, stage.table_size, min_seats), league.length(stage, players)
    shape = RoundOutline(tuple(sizes), players - sum(sizes))
    return StageOutline(players, (shape,) * rounds, fewest_repeats(players, sizes, rounds))


def _league_outline(stage: Stage, players: int, min_seats: int) -> StageOutline:
    groups = []
    for members in map(len, league.first_groups(stage, range(players), min_seats)):
        group, known = _swiss_outline(stage, members, min_seats), league.planned(stage, members, min_seats)
        groups.append(replace(group, repeats=repeats(known)) if known else group)
    rounds = []
    for at in range(max(len(group.rounds) for group in groups)):
        playing = [group.rounds[at] for group in groups if at < len(group.rounds)]
        sizes = tuple(size for played in playing for size in played.sizes)
        rounds.append(RoundOutline(sizes, sum(played.byes for played in playing)))
    return StageOutline(players, tuple(rounds), sum(group.repeats for group in groups))


def fewest_repeats(players: int, sizes: Sequence[int], rounds: int) -> int:
    """A lower bound: there are only so many pairs, and a table cannot spread over fewer tables than it has seats."""
    meetings = rounds * sum(size * (size - 1) // 2 for size in sizes)
    crowded = fewest_shared_pairs(sizes, players - sum(sizes))
    return max(meetings - players * (players - 1) // 2, crowded * (rounds - 1))


def play_out(event: Event, play: Play) -> Event:
    """The event at its end, with `play` deciding every match that is open or yet to be drawn."""
    event = replace(event, rounds=tuple(_finish(event, played, play) for played in event.rounds))
    while isinstance(drawn := next_round(event, quick=True), Round):
        event = replace(event, rounds=(*event.rounds, _finish(event, drawn, play)))
    return event


def _finish(event: Event, played: Round, play: Play) -> Round:
    def finish(table: Pairing) -> Pairing:
        orders = rotations(table.players, event.stages[played.stage].matches_per_table)
        matches = table.matches or [Match(order) for order in orders]
        return replace(
            table, matches=tuple(m if m.is_over else Match(m.players, tuple(play(m.players))) for m in matches)
        )

    return played if played.is_over else replace(played, tables=tuple(map(finish, played.tables)))


def chances(event: Event, play: Play, runs: int) -> dict[Player, Chances]:
    """Each entrant's chance to win, and to make the next cut, over `runs` play-outs."""
    following = (event.rounds[-1].stage if event.rounds else 0) + 1
    wins = dict.fromkeys((one.id for one in event.entrants), 0.0)
    cuts: Counter[Player] = Counter()
    for _ in range(runs):
        ended = play_out(event, play)
        winners = [row.player for row in standings(ended) if row.rank == 1]
        for player in winners:
            wins[player] = wins.get(player, 0) + 1 / len(winners)
        cuts.update(player for played in ended.rounds_of(following)[:1] for player in played.field)
    last = following == len(event.stages)
    return {player: Chances(won / runs, None if last else cuts[player] / runs) for player, won in wins.items()}
