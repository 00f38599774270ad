"""Small events to test with. Players are numbered by seed, from 1."""

from collections import Counter
from itertools import combinations

from msgspec.structs import replace

from tournaments.formats import Entrant, Event, Match, Round, next_round, read_stages, rotations, standings


def stage(format, table_size, **settings):
    return {"format": format, "table_size": table_size, **settings}


def event_of(players, *stages, apart=(), seed=0):
    labels = {player: (str(at),) for at, group in enumerate(apart) for player in group}
    entrants = tuple(Entrant(player, apart=labels.get(player, ())) for player in range(1, players + 1))
    return Event(read_stages(stages), entrants, seed=seed)


def by_seed(players):
    return Match(players, tuple(sorted(players).index(player) + 1 for player in players))


def won_by(*winners):
    """These players finish first, in this order, and the rest by seed."""

    def play(players):
        order = [player for player in winners if player in players] + sorted(set(players) - set(winners))
        return Match(players, tuple(order.index(player) + 1 for player in players))

    return play


def all_level(players):
    return Match(players, (1,) * len(players))


def void(players):
    return Match(players, void=True)


def at_random(random, spread=100):
    def play(players):
        scores = tuple(random.randrange(spread) for _ in players)
        return Match(players, tuple(1 + sum(other > score for other in scores) for score in scores), scores)

    return play


def with_round(event, drawn, play=by_seed):
    count = event.stages[drawn.stage].matches_per_table
    tables = tuple(replace(t, matches=tuple(map(play, rotations(t.players, count)))) for t in drawn.tables)
    return replace(event, rounds=(*event.rounds, replace(drawn, tables=tables)))


def played(event, play=by_seed, rounds=1_000):
    for _ in range(rounds):
        if not isinstance(drawn := next_round(event), Round):
            break
        event = with_round(event, drawn, play)
    return event


def with_status(event, status, *players):
    entrants = tuple(replace(one, status=status) if one.id in players else one for one in event.entrants)
    return replace(event, entrants=entrants)


def joined(event, *players):
    return replace(event, entrants=event.entrants + tuple(map(Entrant, players)))


def corrected(event, round_at, table_at, play):
    old = event.rounds[round_at]
    tables = list(old.tables)
    tables[table_at] = replace(tables[table_at], matches=tuple(play(m.players) for m in tables[table_at].matches))
    new = replace(old, tables=tuple(tables))
    return replace(event, rounds=(*event.rounds[:round_at], new, *event.rounds[round_at + 1 :]))


def swapped(drawn, a, b):
    other = {a: b, b: a}
    tables = tuple(replace(t, players=tuple(other.get(p, p) for p in t.players)) for t in drawn.tables)
    byes = tuple(replace(bye, player=other.get(bye.player, bye.player)) for bye in drawn.byes)
    return replace(drawn, tables=tables, byes=byes)


def seating(drawn, side=""):
    return [sorted(table.players) for table in drawn.tables if table.slot.startswith(side)]


def byes(drawn):
    return [bye.player for bye in drawn.byes]


def meetings(event):
    return Counter(pair for one in event.rounds for table in seating(one) for pair in combinations(table, 2))


def places(event, stage=None):
    return {row.player: row.rank for row in standings(event, stage)}


def row_of(event, player, stage=None):
    return next(row for row in standings(event, stage) if row.player == player)
