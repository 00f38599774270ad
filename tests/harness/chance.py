"""Makes the site's chance repeat, so that a test meets the same deals, seats and ids in every run.

SLOWPLAY_TEST_SEED gives every test other ones. Servers that a test starts are other processes, and are not seeded.
"""

import os
from random import Random
from types import SimpleNamespace

_deals, _ids, _seats, _stand_ins, _house_bots = _GENERATORS = [Random() for _ in range(5)]


def replace_chance(patch):
    patch.setattr("games.rules.chance.secrets", SimpleNamespace(token_hex=lambda size: _deals.randbytes(size).hex()))
    patch.setattr("foundation.ids.secrets", SimpleNamespace(randbits=_ids.getrandbits))
    patch.setattr("games.setup.opening.SystemRandom", lambda: _seats)
    patch.setattr("matchmaking.seating.SystemRandom", lambda: _seats)
    patch.setattr("games.referee.match_in_play._random", _stand_ins)
    patch.setattr("games.play.house_bots._random", _house_bots)


def seed_chance(name):
    run = os.environ.get("SLOWPLAY_TEST_SEED", "")
    for number, generator in enumerate(_GENERATORS):
        generator.seed(f"{run}:{name}:{number}")
