"""Brings a real match to a wanted moment, by searching seeds and moves with the pure rules first."""

from hashlib import sha256
from random import Random
from unittest import mock

from django.db import transaction

from games.catalogue import rules_of
from games.referee import store
from games.rules.chance import SeededChance
from games.rules.position import Position
from tests.harness import play


def random_match(game, seats, options, number):
    """Yields the seed, the table, the events so far and the moves so far: after the deal and after each move."""
    seed, random = sha256(str(number).encode()).hexdigest(), Random(number)
    table, events = Position.deal(rules_of(game), seats, options, SeededChance(seed))
    log, moves = [(0, events)], []
    yield seed, table, log, moves
    while table.to_move:
        seat, turn = table.to_move[-1], table.turn
        moves.append((seat, random.choice(table.legal(seat))))
        table, events = table.play(*moves[-1])
        log.append((turn, events))
        yield seed, table, log, moves


def reach(game, players, wanted=lambda table: True, options=None, **terms):
    """A match in the database whose table satisfies `wanted`. Always the same one."""
    options = options or {}
    moments = (moment for number in range(3000) for moment in random_match(game, len(players), options, number))
    seed, _table, _log, moves = next(moment for moment in moments if wanted(moment[1]))
    with mock.patch("games.setup.start.new_seed", return_value=seed):
        match = play.start(game, players, options=options, **terms)
    for seat, action in moves:
        move_and_wait(players[seat], match, action)
    return match


def move_and_wait(player, match, action=None):
    """A live site's worker may take the match before the test's own referee does. Its lock says when it is done."""
    play.move(player, match, action)
    with transaction.atomic():
        store.claim_named([match.pk])


def holding(*cards):
    """Pets: seat 0 is to play from these two cards, and has a rival to aim at."""

    def wanted(table):
        view = table.view(0)
        return table.to_move == (0,) and view["hand"] == sorted(cards) and not any(view["shielded"])

    return wanted


def may(kind):
    return lambda table: any(action["type"] == kind for action in table.legal(0))


def is_over(table):
    return not table.to_move


def people(count):
    return [play.person() for _ in range(count)]
