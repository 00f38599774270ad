"""How the games look and read on the site. Each game's module, named in the catalogue, offers a `PRESENTER`."""

from importlib import import_module

from games.boards.presenter import Presenter
from games.catalogue import OFFERINGS, offering_of


def presenter_of(game: str) -> Presenter:
    presenter: Presenter = import_module(offering_of(game).board).PRESENTER
    return presenter


def game_name(game: str) -> str:
    """A game that is no longer offered keeps its key."""
    return str(presenter_of(game).name) if game in OFFERINGS else game
