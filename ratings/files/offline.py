"""Ratings from a results file alone, as `slowplay rate` prints them."""

import codecs
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import combinations, tee
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from foundation.db.batches import rare_garbage_collection
from foundation.spreadsheets import csv_chunks
from ratings.engine.population import MATCHES_TO_ESTABLISH, Population, Rating
from ratings.engine.tally import COIN_LOSS, Accuracy
from ratings.engine.update import Effect
from ratings.files import PastMatch

Forecast = tuple[PastMatch, list[Effect]]


@rare_garbage_collection()
def rate_matches(matches: Iterable[PastMatch], predictions: Path | None = None) -> tuple[Population[str], Accuracy]:
    population, accuracy = Population[str](), Accuracy()
    forecasts = _forecasts(population, accuracy, matches)
    if predictions is None:
        for _ in forecasts:
            pass
    else:
        with predictions.open("wb") as file:
            chunks = csv_chunks(("match", "a", "b", "p"), _pairs(forecasts))
            # Programs read this file, and a byte order mark would spoil the first column's name.
            file.writelines(chunk for chunk in chunks if chunk != codecs.BOM_UTF8)
    return population, accuracy


def _forecasts(population: Population[str], accuracy: Accuracy, matches: Iterable[PastMatch]) -> Iterator[Forecast]:
    ahead, behind = tee(matches)
    for match, outcome in zip(behind, population.play(ahead), strict=True):
        accuracy.add_match(match.ranks, outcome.effects)
        yield match, outcome.effects


def _pairs(forecasts: Iterable[Forecast]) -> Iterator[tuple[str, str, str, float]]:
    for match, effects in forecasts:
        for a, b in combinations(range(len(effects)), 2):
            yield match.id, match.players[a], match.players[b], effects[a].expected[b]


def leaderboard_lines(population: Population[str], accuracy: Accuracy, at: datetime) -> Iterator[str]:
    """Provisional players come after the others and have no place, unless everyone is provisional."""
    ratings = sorted(population.ratings(at).items(), key=lambda item: (-item[1].rating, item[0]))
    established = [(name, rating) for name, rating in ratings if not rating.provisional]
    provisional = [(name, rating) for name, rating in ratings if rating.provisional]
    width = max(len("Player"), *(cell_len(name) for name, _ in ratings))
    yield f"{'#':>5}  {'Player':<{width}}  {'Rating':>7}  {'Deviation':>9}  {'Matches':>7}"
    for place, (name, rating) in enumerate(established or provisional, start=1):
        yield _player_line(str(place), set_cell_size(name, width), rating)
    if established and provisional:
        yield ""
        yield f"Provisional, with fewer than {MATCHES_TO_ESTABLISH} matches or none in the file's last year:"
        for name, rating in provisional:
            yield _player_line("-", set_cell_size(name, width), rating)
    setting = population.calibration.published
    yield ""
    yield f"Matches: {population.calibration.matches:,}. Players: {len(ratings):,}."
    yield f"Skill spreads {setting.spread:.0f} points either way, so one match is {setting.luck:.0%} luck."
    yield f"Log-loss of the predictions: {accuracy.log_loss:.4f} (a coin scores {COIN_LOSS:.4f}; lower is better)."


def _player_line(place: str, name: str, rating: Rating) -> str:
    line = f"{place:>5}  {name}  {rating.rating:7.1f}  {rating.deviation:9.1f}  {rating.matches:7}"
    return f"{line}  provisional" if rating.provisional else line
