from tests.games.fourth_game.rules import DECK


def easy(sight, random):
    return random.choice(sight.legal)


def normal(sight, random):
    """Stay if the card is the highest at least one time in three, where the stake breaks even."""
    beats_one = (sight.view["card"] - 1) / (len(DECK) - 1)
    return {"type": "stay" if beats_one ** (sight.seats - 1) >= 1 / 3 else "fold"}


def stand_in(sight, random):
    return {"type": "fold"}


BOTS = {"easy": easy, "normal": normal, "expert": normal}
