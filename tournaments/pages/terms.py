"""What a player agrees to by entering, for tournaments/parts/terms.html."""

from dataclasses import dataclass
from hashlib import sha256

from django.core.cache import cache
from django.utils.translation import gettext as _

from foundation.text.wording import duration, roughly
from games.boards import presenter_of
from games.catalogue import rules_of
from games.clocks import deadlines
from tournaments.formats import Stage
from tournaments.models import Admits, Tournament
from tournaments.pages import wording
from tournaments.policy import plans
from tournaments.queries import outlook

KEPT_SECONDS = 3_600


@dataclass(frozen=True)
class StageTerms:
    name: str
    words: str
    time: str
    tiebreaks: list[tuple[str, str]]  # each name with its meaning, in the order applied
    is_bracket: bool
    group_rules: list[str]


@dataclass(frozen=True)
class EntryTerms:
    options: list[tuple[str, str]]
    clock: str
    rest: str
    visits: int
    stages: list[StageTerms]
    conditions: list[str]


def terms_of(tournament: Tournament, entrants: int) -> EntryTerms:
    return EntryTerms(
        _options(tournament),
        duration(tournament.per_turn),
        _rest(tournament),
        _visits(tournament, entrants),
        stage_terms(tournament),
        _conditions(tournament),
    )


def stage_terms(tournament: Tournament) -> list[StageTerms]:
    stages = tournament.stage_settings
    return [
        StageTerms(
            wording.stage_name(stages, index),
            wording.stage_in_words(stage),
            _round_time(stage),
            [(str(wording.TIEBREAK_NAMES[name]), str(wording.TIEBREAK_MEANINGS[name])) for name in stage.tiebreaks],
            stage.is_bracket,
            wording.group_rules(stages, index, tournament.scoring_version),
        )
        for index, stage in enumerate(stages)
    ]


def _options(tournament: Tournament) -> list[tuple[str, str]]:
    """An option left to the game may depend on the table's size, and a table may be smaller than planned."""
    rules, seats = rules_of(tournament.game), max(stage.table_size for stage in tournament.stage_settings)
    describe = presenter_of(tournament.game).describe_options
    full, smallest = (describe(rules.settle(size, tournament.options)) for size in (seats, rules.min_seats))
    varying = _("%(value)s at a table of %(seats)s")
    return [
        (label, value if (label, value) in smallest else varying % {"value": value, "seats": seats})
        for label, value in full
    ]


def _round_time(stage: Stage) -> str:
    if stage.round_limit is None:
        return _("A round lasts until its last table is over.")
    words = _(
        "A round lasts at most %(limit)s. At a full table you have a time bank of about %(bank)s for all your turns, "
        "and forfeit if it runs out."
    )
    return words % {"limit": duration(stage.round_limit), "bank": roughly(stage.round_limit / stage.table_size)}


def _rest(tournament: Tournament) -> str:
    if not tournament.allows_rest or tournament.per_turn < deadlines.SHORTEST_TURN_WITH_REST:
        return _("Your clock keeps running during quiet hours and vacation.")
    if any(stage.round_limit for stage in tournament.stage_settings):
        return _("Quiet hours and vacation stop your turn clock, but not your time bank or a round's limit.")
    return _("Quiet hours and vacation stop your clock.")


def _visits(tournament: Tournament, entrants: int) -> int:
    """For the present field, or one that fills the tables and cuts. A large one is rounded, to be planned only once."""
    players = entrants
    if tournament.is_coming:
        sizes = [max(stage.cut or 0, stage.table_size) for stage in tournament.stage_settings]
        players = max(entrants, tournament.min_players, *sizes)
    players += -players % 250 if players > 250 else 0
    plan = plans.plan_of(tournament)
    key = f"visits:{sha256(repr((plan, players)).encode()).hexdigest()}"
    return cache.get_or_set(key, lambda: outlook.outlook_of(plan, players).visits, KEPT_SECONDS) or 0


def _conditions(event: Tournament) -> list[str]:
    values = {
        "least": event.min_rating,
        "most": event.max_rating,
        "places": event.capacity,
        "needed": event.min_players,
        "count": event.fill_to,
    }
    conditions = [
        (event.admits == Admits.ALL, _("People and bots may play.")),
        (event.admits == Admits.PEOPLE, _("For people only.")),
        (event.admits == Admits.BOTS, _("For bots only.")),
        (event.invitation_only, _("By invitation only.")),
        (event.min_rating is not None, _("Your rating must be at least %(least)s.")),
        (event.max_rating is not None, _("Your rating must be at most %(most)s.")),
        (event.capacity, _("There are %(places)s places, and then a waiting list.")),
        (event.min_players > 2, _("It is cancelled if it has fewer than %(needed)s players at the start.")),
        (event.fill_to, _("House bots fill the field up to %(count)s.")),
        (event.late_entry, _("You may enter late; the rounds that you missed score nothing.")),
    ]
    return [words % values for applies, words in conditions if applies]
