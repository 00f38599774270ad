"""One game's matches, out of a file that may hold several games."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from foundation.spreadsheets import Question, name_key
from foundation.text.phrases import gettext_noop
from ratings.files.table import Table

SEVERAL_GAMES = gettext_noop("The file has matches of more than one game. Say which game to take.")
NO_SUCH_GAME = gettext_noop("“%(game)s” does not name one of the file's games. Say which game to take.")


class WhichGame(Question):
    def __init__(self, games: list[str], wanted: str) -> None:
        self.games = games  # the most played first
        super().__init__("which_game", NO_SUCH_GAME if wanted else SEVERAL_GAMES, game=wanted)


def choose_game(played: Iterable[str], wanted: str) -> str:
    """The `name_key` of the game that is meant. A part of its name is enough, if no other game has that part."""
    titles: dict[str, str] = {}
    for title, _count in Counter(played).most_common():
        titles.setdefault(name_key(title), title)
    if wanted and name_key(wanted) in titles:
        return name_key(wanted)
    fitting = [key for key in titles if name_key(wanted) in key]
    if len(fitting) != 1:
        raise WhichGame(list(titles.values()), wanted)
    return fitting[0]


def rows_of_game(table: Table, column: int, wanted: str) -> Table:
    titles = table.filled_down(column)
    if not any(titles):
        return table
    chosen = choose_game(filter(None, titles), wanted)
    kept = {title for title in set(titles) if name_key(title) in (chosen, "")}
    return replace(table, rows=[row for row, title in zip(table.rows, titles, strict=True) if title in kept])
