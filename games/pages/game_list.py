"""The games on offer, as the pages that list them need them."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404

from games.boards import presenter_of
from games.boards.presenter import Presenter
from games.catalogue import OFFERINGS
from games.pages.table_forms import PracticeForm
from games.rules.contract import Game


@dataclass(frozen=True)
class Box:
    rules: Game[Any]
    presenter: Presenter

    @property
    def key(self) -> str:
        return self.rules.key

    def practice_form(self) -> PracticeForm:
        return PracticeForm(self.rules)


def box_of(game: str) -> Box:
    if game not in OFFERINGS:
        raise Http404
    return Box(OFFERINGS[game].rules, presenter_of(game))


def shelf() -> list[Box]:
    return [box_of(game) for game in OFFERINGS]
