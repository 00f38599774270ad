"""Looking ahead: the shape that an event will take, and playing out the rest of it."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from tournaments.formats import bracket_counts, league
from tournaments.formats.chaining import next_round, starting_together
from tournaments.formats.ranking import standings
from tournaments.formats.schedules import repeats
from tournaments.formats.seats import fewest_shared_pairs, table_sizes
from tournaments.formats.table_results import rotations
from tournaments.formats.values import Event, Match, Pairing, Player, Round, Stage

MOST_PLANNED = 2_000  # seats; for a larger league, the outline gives a lower bound instead of making the schedule

# Given one match's players in seat order, their ranks.
Play = Callable[[tuple[Player, ...]], Sequence[int]]


class RoundOutline(Struct, frozen=True):
    sizes: tuple[int, ...]  # one for each table
    byes: int
    if_needed: bool = False  # a reset


class StageOutline(Struct, frozen=True):
    players: int
    rounds: tuple[RoundOutline, ...]
    repeats: int = 0  # meetings of pairs who have met before: a small league's own count, or else the fewest possible


class Chances(Struct, frozen=True):
    win: float  # a shared first place is divided
    cut: float | None  # of playing in the next stage; None in the last


def outline(stages: Sequence[Stage], players: int, min_seats: int = 2) -> list[StageOutline]:
    """Each stage's shape if `players` enter and nobody leaves."""
    outlines = []
    for stage in stages:
        players = min(players, stage.cut or players)
        if stage.is_duplicate:
            outlines.append(StageOutline(players, (RoundOutline((stage.table_size,) * players, 0),)))
        elif players < min_seats:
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
        most = most_rounds(stage, len(rounds[0].field) if rounds else players, event.min_seats, bool(rounds))
        is_all_drawn = index < current or (stage.at_once and bool(rounds))
        left.append(0 if is_all_drawn else max(0, most - len(rounds)))
    return left


@lru_cache(maxsize=1024)
def most_rounds(stage: Stage, players: int, min_seats: int, begun: bool = False) -> int:
    """Until a stage begins its field may shrink, and a slightly smaller one, at smaller tables, can take longer."""
    if stage.is_duplicate:
        return 1
    if players < min_seats:
        return 0
    if stage.rounds:
        return stage.rounds
    if stage.format == "league":
        largest = max(league.group_sizes(stage, players, min_seats))
        return max(league.length(stage, count) for count in range(max(2, largest - 64), largest + 1))
    fewest = players if begun or stage.table_size == 2 else max(2, players - 2 * stage.table_size)
    return max(_bracket_length(stage, count) for count in range(fewest, players + 1))


def _bracket_length(stage: Stage, players: int) -> int:
    rounds = bracket_counts.rounds_of(stage, players)
    return len(rounds) + bracket_counts.may_reset(stage, rounds[-1])


def _bracket_outline(stage: Stage, players: int) -> StageOutline:
    counted, rounds = bracket_counts.rounds_of(stage, players), []
    for tables in counted:
        byes = tables.pop(1, 0)
        rounds.append(RoundOutline(tuple(tables.elements()), byes))
    if bracket_counts.may_reset(stage, counted[-1]):
        rounds.append(RoundOutline((2,), 0, if_needed=True))
    return StageOutline(players, tuple(rounds))


def _swiss_outline(stage: Stage, players: int, min_seats: int) -> StageOutline:
    sizes, rounds = table_sizes(players, stage.table_size, min_seats), league.length(stage, players)
    shape = RoundOutline(tuple(sizes), players - sum(sizes))
    return StageOutline(players, (shape,) * rounds, fewest_repeats(players, sizes, rounds))


def _league_outline(stage: Stage, players: int, min_seats: int) -> StageOutline:
    """Rounds that are alike share one outline, so a long league costs no more than a short one."""
    counts = league.group_sizes(stage, players, min_seats)
    groups = {members: _group_outline(stage, members, min_seats) for members in counts}
    rounds: list[RoundOutline] = []
    for length in sorted({len(group.rounds) for group in groups.values()}):
        sizes: tuple[int, ...] = ()
        byes = 0
        for members, group in groups.items():
            if len(group.rounds) >= length:
                sizes += group.rounds[0].sizes * counts[members]
                byes += group.rounds[0].byes * counts[members]
        rounds += [RoundOutline(sizes, byes)] * (length - len(rounds))
    repeated = sum(group.repeats * counts[members] for members, group in groups.items())
    return StageOutline(players, tuple(rounds), repeated)


def _group_outline(stage: Stage, members: int, min_seats: int) -> StageOutline:
    group = _swiss_outline(stage, members, min_seats)
    if stage.table_size == 2 or members * len(group.rounds) > MOST_PLANNED:
        return group  # a round robin repeats no more than it must
    known = league.planned(stage, members, min_seats)
    return replace(group, repeats=repeats(known)) if known else group


def fewest_repeats(players: int, sizes: Sequence[int], rounds: int) -> int:
    """A lower bound: there are only so many pairs, and a table cannot spread over fewer tables than it has seats."""
    meetings = rounds * sum(size * (size - 1) // 2 for size in sizes)
    crowded = fewest_shared_pairs(sizes, players - sum(sizes))
    return max(meetings - players * (players - 1) // 2, crowded * (rounds - 1))


def play_out(event: Event, play: Play) -> Event:
    """The event at its end, with `play` deciding every match that is open or yet to be drawn."""
    event = replace(event, rounds=tuple(_finish(event, played, play) for played in event.rounds))
    while isinstance(drawn := next_round(event, quick=True), Round):
        finished = [_finish(event, played, play) for played in starting_together(event, drawn)]
        event = replace(event, rounds=(*event.rounds, *finished))
    return event


def play_out_work(event: Event) -> int:
    """About how many seats a play-out looks at: each round that it draws goes over every match played before."""
    seats, work, players = 0, 0, len(event.entrants)
    for index, (stage, left) in enumerate(zip(event.stages, rounds_left(event), strict=True)):
        players = min(players, stage.cut or players)
        played = len(event.rounds_of(index))
        # A bracket's rounds shrink, but each walks the whole bracket.
        rounds = min(played + left, 2 * stage.table_size) if stage.is_bracket else played + left
        seats += players * rounds * stage.matches_per_table
        work += seats * left
    return work + seats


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
