"""A game's luck, its seats, and how well its ratings have predicted."""

from dataclasses import dataclass
from statistics import NormalDist

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.boards import presenter_of
from ratings.engine.chances import chance_ahead
from ratings.engine.tally import COIN_LOSS, Band, SeatRecord
from ratings.ledger import storage
from ratings.models import Ledger
from ratings.queries.leaderboards import check_game

MATCHES_TO_TRUST = 200
MATCHES_TO_SHOW_SEATS = 10
PAIRS_TO_SHOW_BAND = 10


@dataclass(frozen=True)
class Prediction:
    pairs: int
    predicted: float
    came_true: float

    @classmethod
    def of(cls, band: Band) -> "Prediction":
        return cls(band.pairs, band.predicted / band.pairs, band.came_true / band.pairs)


@dataclass(frozen=True)
class SeatFigures:
    first_share: float
    advantage: float
    margin: float

    @classmethod
    def of(cls, record: SeatRecord) -> "SeatFigures":
        return cls(record.firsts / record.matches, record.advantage, record.margin)

    @property
    def is_clear(self) -> bool:
        return abs(self.advantage) > self.margin


@require_safe
def insights(request: HttpRequest, game: str) -> HttpResponse:
    ledger = Ledger.objects.filter(game=check_game(game)).first() or Ledger(game)
    calibration, tally = storage.calibration_of(ledger), storage.tally_of(ledger)
    matches = calibration.matches
    context = {
        "game": game,
        "about": presenter_of(game),
        "tab": "insights",
        "matches": matches,
        "is_early": matches < MATCHES_TO_TRUST,
        "setting": ledger.setting,
        "strong_beats_middling": chance_ahead(NormalDist().inv_cdf(0.9) * ledger.setting.spread),
        "lead_when_short": 100 * calibration.stretch(0.5),
        "lead_when_long": 100 * calibration.stretch(2),
        "tables": [
            (size, records[0].matches, list(map(SeatFigures.of, records)))
            for size, records in sorted(tally.seats.items())
            if records[0].matches >= MATCHES_TO_SHOW_SEATS
        ],
        "matches_to_show_seats": MATCHES_TO_SHOW_SEATS,
        "accuracy": tally.accuracy,
        "coin_loss": COIN_LOSS,
        "predictions": [Prediction.of(band) for band in tally.accuracy.bands if band.pairs >= PAIRS_TO_SHOW_BAND],
    }
    return render(request, "ratings/insights.html", context)
