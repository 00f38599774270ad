"""Every format, at every head count from 2 to 70, with ties, withdrawals and a meddling organiser."""

from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from tests.tournaments.formats.events import (
    at_random,
    corrected,
    event_of,
    joined,
    played,
    stage,
    swapped,
    void,
    with_round,
    with_status,
)
from tournaments.formats import (
    FORMATS,
    Event,
    Over,
    Round,
    bracket,
    knock_on,
    next_round,
    outline,
    rounds_left,
    standings,
)

# A duplicate stage seats each entrant alone, so it needs no second player.
SEATED_TOGETHER = [format for format in FORMATS if format != "duplicate"]


def some_stage(random, format, **settings):
    size = random.choice([2, 2, 3, 4, 4, 5, 6, 7, 8])
    if format in ("swiss", "league"):
        settings["rounds"] = random.randint(1, 4)
    elif format == "duplicate":
        settings["round_limit"] = 60
    else:
        settings["advance"] = random.randint(1, size // 2 + (size > 2))
    if format == "league" and "cut" not in settings:
        settings["groups"] = random.randint(1, 3)
    return stage(format, size, matches_per_table=random.choice([1, 1, 2, 3]), **settings)


def some_event(random, format, players):
    stages = [some_stage(random, format)]
    if random.random() < 0.4:
        stages.append(some_stage(random, random.choice(SEATED_TOGETHER), cut=random.randint(2, 12)))
    return event_of(players, *stages, apart=[(1, players)], seed=players)


def meddled(event, random):
    everyone = [one.id for one in event.entrants]
    if random.random() < 0.2:
        event = with_status(event, "active", random.choice(everyone))
    if random.random() < 0.15:
        event = joined(event, len(everyone) + 1)
    if random.random() < 0.5:
        at = random.randrange(len(event.rounds))
        result = random.choice([void, at_random(random), at_random(random)])
        event = corrected(event, at, random.randrange(len(event.rounds[at].tables)), result)
    return event


def run(event, random, meddle):
    most = sum(rounds_left(event))
    while isinstance(drawn := next_round(event), Round):
        assert drawn.tables
        assert len(drawn.present) == len(set(drawn.present))
        assert set(drawn.present) <= event.active
        settings = event.stages[drawn.stage]
        sizes = [1] if settings.is_duplicate else range(2, settings.table_size + 1)
        assert all(len(table.players) in sizes for table in drawn.tables)
        assert drawn.number == len(event.rounds_of(drawn.stage)) + 1
        assert rounds_left(event)[drawn.stage] > 0
        assert meddle or len(event.rounds) < most
        if meddle and random.random() < 0.3:
            drawn = swapped(drawn, *random.sample(drawn.present, 2))
        event = with_round(event, drawn, at_random(random, spread=3))
        leavers = [player for player in drawn.field if random.random() < 0.05]
        event = with_status(event, random.choice(["withdrawn", "disqualified"]), *leavers)
        event = meddled(event, random) if meddle else event
    return event


@pytest.mark.slow
@pytest.mark.parametrize("meddle", [False, True])
@pytest.mark.parametrize("format", FORMATS)
def test_each_event_ends_seats_nobody_twice_and_places_everyone(format, meddle):
    for players in range(2, 71, 1 + 2 * meddle):
        random = Random(f"{format}/{players}/{meddle}")

        event = run(some_event(random, format, players), random, meddle)

        rows = standings(event)
        assert sorted(row.player for row in rows) == [one.id for one in event.entrants]
        assert [row.rank for row in rows] == [1 + sum(other.rank < row.rank for other in rows) for row in rows]
        assert [row.rank for row in rows] == sorted(row.rank for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize("format", ["knockout", "double_elimination"])
def test_a_completed_bracket_has_one_winner_whatever_is_corrected_and_kept(format):
    for seed in range(200):
        random = Random(seed)
        event = run(event_of(random.randint(2, 9), some_stage(random, format)), random, meddle=True)
        if next_round(event) != Over("completed"):
            continue
        event = replace(event, is_finished=True)
        for _ in range(3):
            at = random.randrange(len(event.rounds))
            event = corrected(event, at, random.randrange(len(event.rounds[at].tables)), at_random(random))

            winners = {row.player for row in standings(event, 0) if row.rank == 1}
            all_finalists_left = bracket(event, 0)[-1].finishers == ()
            assert len(winners) == 1 or all_finalists_left, seed


@pytest.mark.parametrize("format", SEATED_TOGETHER)
def test_the_outline_foretells_every_round(format):
    for players in range(2, 40, 3):
        event = some_event(Random(players), format, players)

        rounds = [one for one in played(event).rounds if not one.tables[0].slot.startswith("reset")]

        shapes = [one for part in outline(event.stages, players) for one in part.rounds if not one.if_needed]
        real = [(sorted(len(table.players) for table in one.tables), len(one.byes)) for one in rounds]
        assert real == [(sorted(shape.sizes), shape.byes) for shape in shapes]


@pytest.mark.slow
@pytest.mark.parametrize("format", ["league", "knockout", "double_elimination"])
def test_no_smaller_field_takes_more_rounds_than_were_promised(format):
    for size in range(2, 9):
        for advance in [None] if format == "league" else range(1, size):
            promised = [rounds_left(event_of(n, stage(format, size, advance=advance)))[0] for n in range(2, 41)]
            assert promised == sorted(promised), (size, advance)


@pytest.mark.parametrize("format", SEATED_TOGETHER)
@pytest.mark.parametrize("staying", [[], [3]])
def test_when_all_or_all_but_one_withdraw_the_event_closes_with_a_reason(format, staying):
    first = stage(format, 2, rounds=3 if format == "swiss" else None)
    for stages in ([first], [first, stage("knockout", 2, cut=4)]):
        event = played(event_of(8, *stages), rounds=1)

        event = with_status(event, "withdrawn", *set(range(1, 9)) - set(staying))

        assert next_round(event) == Over("too_few_players")
        assert len(standings(event)) == 8


@pytest.mark.parametrize("format", SEATED_TOGETHER)
@pytest.mark.parametrize("players", [0, 1])
def test_an_event_without_two_players_never_starts(format, players):
    event = event_of(players, stage(format, 4, rounds=3 if format == "swiss" else None))

    assert next_round(event) == Over("too_few_players")
    assert [row.rank for row in standings(event)] == [1] * players
    assert rounds_left(event) == [0]
    assert outline(event.stages, players)[0].rounds == ()
    assert bracket(event, 0) == []


@pytest.mark.parametrize("format", SEATED_TOGETHER)
def test_an_event_of_void_matches_still_ends(format):
    event = played(event_of(11, stage(format, 3, rounds=3 if format == "swiss" else None)), void)

    assert next_round(event) == Over("completed")


@pytest.mark.parametrize("format", FORMATS)
def test_an_event_read_back_from_json_gives_the_same_answers(format):
    event = played(some_event(Random(1), format, 23), at_random(Random(1)), rounds=1)

    again = msgspec.json.decode(msgspec.json.encode(event), type=Event)

    assert (next_round(again), standings(again)) == (next_round(event), standings(event))
    assert knock_on(event, again) == []
