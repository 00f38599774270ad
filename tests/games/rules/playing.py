"""Seeded matches, and tables set up by hand, for the tests of rules and bots."""

from collections import namedtuple
from functools import cache
from hashlib import sha256
from random import Random

from msgspec.structs import replace

from games.bots.sight import Sight
from games.catalogue import OFFERINGS, rules_of
from games.rules.chance import SeededChance, commitment_to
from games.rules.pets.cards import DECK
from games.rules.position import Position, witnessed

SEED = "5e" * 32
TABLES = [
    (game, seats)
    for game, offering in OFFERINGS.items()
    for seats in range(offering.rules.min_seats, offering.rules.max_seats + 1)
]

Step = namedtuple("Step", "before seat action after events")
Match = namedtuple("Match", "game seats options seed dealt opening steps")


def seed_for(*words):
    return sha256(repr(words).encode()).hexdigest()


def random_options(rules, random):
    """Any value of a switch, and small numbers, which keep matches short."""
    return {
        option.name: random.random() < 0.5
        if option.least is None
        else random.randint(option.least, min(option.most, 3 * option.least + 2))
        for option in rules.options
        if random.random() < 0.8
    }


@cache
def random_match(game, seats, number):
    random, seed = Random(f"{game}{seats}{number}"), seed_for(game, seats, number)
    options = random_options(rules_of(game), random)
    dealt, opening = Position.deal(rules_of(game), seats, options, SeededChance(seed))
    table, steps = dealt, []
    while table.to_move:
        assert len(steps) < 3000, "the match does not end"
        seat = random.choice(table.to_move)
        action = random.choice(table.legal(seat))
        steps.append(Step(table, seat, action, *table.play(seat, action)))
        table = steps[-1].after
    return Match(game, seats, options, seed, dealt, opening, steps)


def random_matches(game, seats, count=6):
    return [random_match(game, seats, number) for number in range(count)]


def tables_of(match):
    return [match.dealt, *(step.after for step in match.steps)]


def events_of(match):
    return [*match.opening, *(event for step in match.steps for event in step.events)]


def sights_of(match):
    """Each step, with what its seat could see before it."""
    seen = [witnessed(match.opening, seat, 0) for seat in range(match.seats)]
    options = match.dealt.game.settle(match.seats, match.options)
    for step in match.steps:
        table, seat = step.before, step.seat
        yield step, Sight(seat, match.seats, options, table.view(seat), table.legal(seat)).knowing(seen[seat])
        seen = [events + witnessed(step.events, seat, table.turn) for seat, events in enumerate(seen)]


def record_of(match):
    result = tables_of(match)[-1].result
    return {
        "format": 1,
        "game": match.game,
        "rules": 1,
        "options": dict(match.options),
        "seats": [{"name": f"seat{seat}"} for seat in range(match.seats)],
        "seed": match.seed,
        "commitment": commitment_to(match.seed),
        "moves": [{"turn": step.before.turn, "seat": step.seat, "action": step.action} for step in match.steps],
        "result": {field: list(getattr(result, field)) for field in ("ranks", "scores", "tiebreaks")},
    }


class Stacked:
    """Chance that puts chosen items on top of chosen shuffles, which are keyed by (round, number)."""

    def __init__(self, tops=()):
        self.tops = dict(tops)

    def shuffle(self, items, round, number):
        rest, top = SeededChance(SEED).shuffle(items, round, number), list(self.tops.get((round, number), ()))
        for item in top:
            rest.remove(item)
        return top + rest


class Scene:
    """A table that a test plays forward, keeping what each seat has witnessed."""

    def __init__(self, game, seats, options=None, tops=(), **state):
        self.table, events = Position.deal(rules_of(game), seats, options or {}, Stacked(tops))
        self.seats, self.turns = seats, [(0, events)]
        self.arrange(**state)

    def arrange(self, **state):
        self.table = replace(self.table, state=replace(self.table.state, **state))
        return self

    def move(self, seat=None, **action):
        turn = self.table.turn
        self.table, events = self.table.play(self.table.to_move[0] if seat is None else seat, action)
        self.turns.append((turn, events))
        return self

    def view(self, seat=None):
        return self.table.view(seat)

    def legal(self):
        return self.table.legal(self.table.to_move[0])

    def events(self, seat=None):
        return [fact for turn, events in self.turns for fact in witnessed(events, seat, turn)]

    def last(self, kind, seat=None):
        """The latest fact of this type that the seat, or a spectator, witnessed."""
        return next((fact for fact in reversed(self.events(seat)) if fact["type"] == kind), None)

    def sight(self):
        seat = self.table.to_move[0]
        events = [fact for fact in self.events(seat) if fact["round"] == self.view()["round"]]
        return Sight(seat, self.seats, {}, self.view(seat), self.legal(), events)


class PetsScene(Scene):
    """Seat 0 is to move, having drawn the second card of `hands[0]`."""

    def __init__(self, *hands, pile=(), aside=None, juggle=(), tokens=3, pile_size=None, **state):
        (held, drawn), *others = hands
        top = [held, *others, *([] if aside is None else [aside]), drawn, *pile]
        if aside is None:
            top.insert(len(hands), Stacked({(1, 0): top}).shuffle(DECK, 1, 0)[-1])
        super().__init__("pets", len(hands), {"tokens": tokens}, {(1, 0): top, (1, 1): juggle}, **state)
        self.arrange(pile=self.table.state.pile[:pile_size])

    def play(self, card, **aim):
        return self.move(type="play", card=card, **aim)


class KaengScene(Scene):
    """Hands and the top of the stock are written as `"AC 2D"`."""

    def __init__(self, *hands, stock="", **options):
        top = [card for cards in zip(*map(str.split, hands), strict=True) for card in cards] + stock.split()
        super().__init__("kaeng", len(hands), options, {(1, 0): top})

    def discard(self, cards):
        return self.move(type="draw").move(type="discard", cards=cards.split())

    def flow(self, cards):
        return self.move(type="flow", cards=cards.split())


class WriggleScene(Scene):
    def __init__(self, seats, options=None, **state):
        super().__init__("wriggle", seats, options, **state)

    def grab(self, *counts, bag=""):
        """One count for each seat still in. `bag` spells its top pieces, `e` for an eel and `s` for a snake."""
        pieces = [{"e": "eel", "s": "snake"}[letter] for letter in bag.replace(" ", "")]
        self.table.chance.tops[self.view()["round"], self.view()["grab"] - 1] = pieces
        for seat, count in zip(self.table.to_move, counts, strict=True):
            self.move(seat, type="grab", count=count)
        return self
