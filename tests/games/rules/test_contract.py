"""What every game in the catalogue must do, under seeded random play."""

from copy import deepcopy
from random import Random
from typing import get_args, get_type_hints

import msgspec
import pytest
from msgspec.structs import replace

from games.catalogue import OFFERINGS, rules_of
from games.records import replay
from games.rules.contract import BadSetup
from games.rules.position import IllegalMove, witnessed
from tests.games.rules.playing import TABLES, events_of, random_matches, record_of, tables_of

every_table = pytest.mark.parametrize(("game", "seats"), TABLES)
every_game = pytest.mark.parametrize("game", OFFERINGS)


def steps_of(game, seats, every=1):
    return [step for match in random_matches(game, seats) for step in match.steps[::every]]


def by_type(shapes):
    return {get_args(get_type_hints(shape)["type"])[0]: shape for shape in shapes}


def fits(value, shape):
    """Decoding drops unknown fields, so equality also shows that there are none."""
    return msgspec.json.decode(msgspec.json.encode(value), type=shape) == value


@every_table
def test_a_match_ends_with_places_that_follow_the_scores(game, seats):
    for match in random_matches(game, seats):
        table = tables_of(match)[-1]
        ranks, scores = table.result.ranks, table.result.scores
        assert len(ranks) == len(scores) == len(table.result.tiebreaks) == seats
        assert all(rank == 1 + sum(other < rank for other in ranks) for rank in ranks)
        assert all(ranks[a] < ranks[b] for a in range(seats) for b in range(seats) if scores[a] > scores[b])
        assert not any(table.legal(seat) for seat in range(seats))
        assert events_of(match)[-1].fact == {"type": "match_ended", "ranks": list(ranks), "scores": list(scores)}


@every_table
def test_only_seats_to_move_have_actions_and_each_is_listed_once(game, seats):
    for step in steps_of(game, seats, every=3):
        for seat in range(seats):
            legal = step.before.legal(seat)
            assert bool(legal) == (seat in step.before.to_move)
            assert len(set(map(repr, legal))) == len(legal)


@every_table
def test_an_action_holds_no_object_that_could_pass_for_another_action(game, seats):
    """`games.play.moves` looks for a move's text in the text of the legal list."""
    for step in steps_of(game, seats, every=3):
        legal = step.before.legal(step.seat)
        assert msgspec.json.encode(legal).count(b"{") == len(legal)


@every_table
def test_the_turn_number_rises_when_the_last_seat_has_moved(game, seats):
    for step in steps_of(game, seats):
        waiting = tuple(seat for seat in step.before.to_move if seat != step.seat)
        assert step.after.turn == step.before.turn + (not waiting)
        assert not waiting or step.after.to_move == waiting


@every_table
def test_a_replay_is_identical(game, seats):
    for match in random_matches(game, seats):
        played = [(match.dealt.state, match.opening), *((step.after.state, step.events) for step in match.steps)]
        assert [(table.state, events) for table, events in replay(record_of(match))] == played


@every_table
def test_a_state_survives_the_cache(game, seats):
    for step in steps_of(game, seats):
        packed = msgspec.msgpack.encode(step.after.state)
        assert msgspec.msgpack.decode(packed, type=rules_of(game).state_type) == step.after.state


@every_table
def test_illegal_actions_are_refused_and_change_nothing(game, seats):
    steps, random = steps_of(game, seats, every=5), Random(1)
    for step in steps:
        table, before = step.before, deepcopy(step.before.state)
        elsewhere = [other.action for other in random.sample(steps, 3) if other.action not in table.legal(step.seat)]
        retyped = [{**step.action, field: float(value)} for field, value in step.action.items() if type(value) is int]
        attempts = [(step.seat, action) for action in (*elsewhere, *retyped, {**step.action, "also": 1}, {}, None)]
        attempts += [(seat, step.action) for seat in range(-1, seats + 1) if seat not in table.to_move]
        for seat, action in attempts:
            with pytest.raises(IllegalMove):
                table.play(seat, action)
        assert table.state == before


@every_table
def test_views_actions_and_facts_fit_their_published_shapes(game, seats):
    rules = rules_of(game)
    actions, facts = by_type(rules.action_types), by_type(rules.fact_types)
    for step in steps_of(game, seats):
        assert all(fits(step.after.view(seat), rules.view_type) for seat in (None, step.seat))
        assert fits(step.action, actions[step.action["type"]])
    for match in random_matches(game, seats):
        assert all(fits(event.fact, facts[event.fact["type"]]) for event in events_of(match))


@every_game
def test_every_published_fact_happens_and_none_takes_a_reserved_name(game):
    rules = rules_of(game)
    matches = [match for key, seats in TABLES if key == game for match in random_matches(game, seats)]
    assert {event.fact["type"] for match in matches for event in events_of(match)} == by_type(rules.fact_types).keys()
    assert not by_type(rules.fact_types).keys() & {"stand_in", "forfeit"}
    assert not any({"turn", "round"} & get_type_hints(shape).keys() for shape in rules.fact_types)


def test_shapes_have_a_description_and_a_name_of_their_own():
    games = [offering.rules for offering in OFFERINGS.values()]
    shapes = {shape for rules in games for shape in (rules.view_type, *rules.action_types, *rules.fact_types)}
    _, schemas = msgspec.json.schema_components(shapes)
    assert all(schemas[shape.__name__]["description"] for shape in shapes)


@every_table
def test_redealing_what_a_seat_cannot_know_changes_nothing_that_it_sees(game, seats):
    random, changed = Random(2), 0
    for step in steps_of(game, seats, every=3):
        table = step.after
        for seat in (None, step.seat, random.randrange(seats)):
            twin = replace(table, state=table.game.redeal(table.state, seat, random))
            changed += twin.state != table.state
            assert (twin.view(seat), twin.to_move, twin.turn) == (table.view(seat), table.to_move, table.turn)
            assert seat is None or twin.legal(seat) == table.legal(seat)
    assert changed > 5


@every_table
def test_after_a_redeal_a_move_tells_others_nothing_that_their_view_does_not(game, seats):
    """Cards that the seat is entitled to see come in private events, in a reveal, or as a round ends."""
    random, compared = Random(3), 0
    for step in steps_of(game, seats):
        table, seat = step.before, random.choice([None, *range(seats)])
        twin = replace(table, state=table.game.redeal(table.state, seat, random))
        if seat == step.seat or step.action not in twin.legal(step.seat):
            continue
        after, events = twin.play(step.seat, step.action)
        told, retold = witnessed(step.events, seat, table.turn), witnessed(events, seat, table.turn)
        same_story = [fact["type"] for fact in told] == [fact["type"] for fact in retold]
        is_open = any(e.fact["type"] in ("revealed", "round_ended") or seat in (e.to or ()) for e in events)
        if after.view(seat) == step.after.view(seat) and same_story and not is_open:
            compared += 1
            assert retold == told
    assert compared > 5


@every_game
def test_impossible_set_ups_are_refused_with_their_cause(game):
    rules = rules_of(game)
    for seats in (rules.min_seats - 1, rules.max_seats + 1):
        with pytest.raises(BadSetup, match=f"not {seats}"):
            rules.settle(seats, {})
    with pytest.raises(BadSetup, match="no option 'colour'"):
        rules.settle(rules.min_seats, {"colour": 1})
    for option in rules.options:
        wrong = [1] if option.least is None else [option.least - 1, option.most + 1, True, float(option.least)]
        for value in (*wrong, None, "3"):
            with pytest.raises(BadSetup, match=option.name):
                rules.settle(rules.min_seats, {option.name: value})


@every_table
def test_the_short_options_make_a_shorter_match(game, seats):
    rules = rules_of(game)
    short, usual = (rules.visits(seats, rules.settle(seats, options)) for options in (rules.short_options, {}))
    assert 1 <= short < usual
