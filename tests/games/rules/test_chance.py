from hashlib import sha256

from games.rules.chance import SeededChance, commitment_to, new_seed
from tests.games.rules.playing import SEED


def test_a_shuffle_orders_items_by_the_published_keys():
    keys = {item: sha256(f"{SEED}:3:1:{place}".encode()).hexdigest() for place, item in enumerate("abcdefghijkl")}

    assert SeededChance(SEED).shuffle("abcdefghijkl", 3, 1) == sorted(keys, key=keys.get)


def test_a_commitment_is_the_digest_of_the_seeds_64_characters():
    seed = new_seed()

    assert len(seed) == 64
    assert commitment_to(seed) == sha256(seed.encode("ascii")).hexdigest()
