"""Plain strategies unlike any house bot, to show how the experts fare against play that they do not expect."""

from dataclasses import replace
from random import Random

from games.bots.kaeng.simple import CALL, heaviest
from games.bots.pets.normal import normal as normal_pets
from games.bots.pets.simple import harmless
from games.bots.sight import Bot, Sight
from games.bots.wriggle.simple import grab
from games.catalogue import offering_of, register
from games.rules.contract import Action


def bluffer(sight: Sight, random: Random) -> Action:
    """Plays either card at random, so that its plays say nothing of its hand, but aims it like `normal`."""
    card = _either_card(sight, random) if sight.view["due"] == "play" else None
    legal = [action for action in harmless(sight) if action.get("card") == card]
    return normal_pets(Sight(sight.seat, sight.seats, sight.options, sight.view, legal, sight.events), random)


def _either_card(sight: Sight, random: Random) -> int:
    card: int = random.choice(sorted({action["card"] for action in harmless(sight)}))
    return card


def undercutter(sight: Sight, random: Random) -> Action:
    """Takes the most while that is safe, then a little less than others might, and banks eight eels in danger."""
    view = sight.view
    density = view["bag"]["snakes"] / sum(view["bag"].values())
    danger = density * view["most"] * sum(view["in_round"]) / (view["limit"] - view["snakes"])
    if danger < 0.6:
        return grab(view["most"])
    return grab(0 if view["eels"][sight.seat] >= 8 else max(1, view["most"] // 2 - random.randint(0, 1)))


def caller_at(total: int) -> Bot:
    def choose(sight: Sight, random: Random) -> Action:
        return CALL if CALL in sight.legal and sight.view["total"] <= total else heaviest(sight)

    return choose


STRANGERS: dict[str, dict[str, Bot]] = {
    "pets": {"bluffer": bluffer},
    "wriggle": {"undercutter": undercutter},
    "kaeng": {"bold": caller_at(15), "shy": caller_at(8)},
}


def admit_strangers(game: str) -> None:
    """Let this process seat them by name, and the stand-in too, like house levels."""
    offering = offering_of(game)
    bots = {**offering.bots, **STRANGERS.get(game, {}), "stand-in": offering.stand_in}
    register(replace(offering, bots=bots))
