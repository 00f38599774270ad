from pathlib import Path

import pytest

from games.catalogue import OFFERINGS, Offering, register
from tests.games.fourth_game import bots
from tests.games.fourth_game.rules import HighCard


@pytest.fixture(autouse=True)
def _registered(settings):
    [engine] = settings.TEMPLATES
    settings.TEMPLATES = [engine | {"DIRS": [*engine["DIRS"], Path(__file__).parent / "templates"]}]
    register(Offering(HighCard(), bots.BOTS, bots.stand_in, board="tests.games.fourth_game.board"))
    yield
    del OFFERINGS[HighCard.key]
