"""Twin matches: the same moves, on deals that differ only in cards which one seat never meets."""

from random import Random

from games.rules.chance import SeededChance
from games.rules.position import IllegalMove, Position
from tests.games.rules.playing import Step


class Tampered:
    """The seed's shuffles, except that two items of each round's first one change places."""

    def __init__(self, seed, salt):
        self.honest, self.salt = SeededChance(seed), salt

    def shuffle(self, items, round, number):
        items = self.honest.shuffle(items, round, number)
        if number == 0:
            random = Random(f"{self.salt}:{round}")
            near, far = random.randrange(len(items) // 3), random.randrange(len(items) // 2, len(items))
            items[near], items[far] = items[far], items[near]
        return items


def twin_of(match, seat, salt):
    """The match on a tampered deal, for as long as its moves stay legal and look the same in the seat's view."""
    table, opening = Position.deal(match.dealt.game, match.seats, match.options, Tampered(match.seed, salt))
    if table.view(seat) != match.dealt.view(seat):
        return None
    twin = match._replace(dealt=table, opening=opening, steps=[])
    for step in match.steps:
        try:
            after, events = table.play(step.seat, step.action)
        except IllegalMove:
            break
        if after.view(seat) != step.after.view(seat):
            break
        twin.steps.append(Step(table, step.seat, step.action, after, events))
        table = after
    return twin
