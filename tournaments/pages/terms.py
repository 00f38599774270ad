"""What a player agrees to by entering, for tournaments/parts/terms.html."""

from dataclasses import dataclass
from hashlib import sha256

from django.core.cache import cache
from django.utils.translation import get_language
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
    is_duplicate: bool


@dataclass(frozen=True)
class Demands:
    """What playing asks of a player."""

    visits: int
    attendance: str
    length: str


@dataclass(frozen=True)
class EntryTerms:
    options: list[tuple[str, str]]
    clock: str
    rest: str
    demands: Demands
    stages: list[StageTerms]
    conditions: list[str]


def terms_of(tournament: Tournament, entrants: int) -> EntryTerms:
    return EntryTerms(
        _options(tournament),
        duration(tournament.per_turn),
        _rest(tournament),
        _demands(tournament, entrants),
        stage_terms(tournament),
        _conditions(tournament),
    )


def stage_terms(tournament: Tournament) -> list[StageTerms]:
    stages = tournament.stage_settings
    return [
        StageTerms(
            wording.stage_name(stages, index),
            wording.stage_in_words(stage),
            _round_time(tournament, stage),
            [(str(wording.TIEBREAK_NAMES[name]), str(wording.TIEBREAK_MEANINGS[name])) for name in stage.tiebreaks],
            stage.is_bracket,
            wording.group_rules(stages, index, tournament.scoring_version),
            stage.is_duplicate,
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


def _round_time(tournament: Tournament, stage: Stage) -> str:
    if tournament.in_person and stage.round_limit:
        words = _("A round is timed at %(limit)s. Nobody forfeits when the time is up.")
        return words % {"limit": duration(stage.round_limit)}
    if stage.is_duplicate:
        words = _("The stage lasts at most %(limit)s. It has no turn clock, and is not rated.")
        return words % {"limit": duration(stage.round_limit or 0)}
    if stage.round_limit is None and stage.at_once:
        return _("The rounds last until the last table is over.")
    if stage.round_limit is None:
        return _("A round lasts until its last table is over.")
    words = _(
        "A round lasts at most %(limit)s. At a full table you have a time bank of about %(bank)s for all your turns, "
        "and forfeit if it runs out."
    )
    if stage.at_once:
        words = _(
            "The rounds together last at most %(limit)s. At each full table you have a time bank of about %(bank)s "
            "for all your turns, and forfeit that match if it runs out."
        )
    bank = stage.round_limit * deadlines.bank_share(rules_of(tournament.game), stage.table_size)
    return words % {"limit": duration(stage.round_limit), "bank": roughly(bank)}


def _rest(tournament: Tournament) -> str:
    if tournament.is_all_duplicate:
        return _("You may stop and come back as you like, but a vacation does not move the end.")
    if not tournament.allows_rest or tournament.per_turn < deadlines.SHORTEST_TURN_WITH_REST:
        return _("Your clock keeps running during quiet hours and vacation.")
    if any(stage.round_limit for stage in tournament.stage_settings):
        return _("Quiet hours and vacation stop your turn clock, but not your time bank or a round's limit.")
    return _("Quiet hours and vacation stop your clock.")


def _demands(tournament: Tournament, entrants: int) -> Demands:
    """For the present field, or one that fills the tables and cuts. A large one is rounded, to be planned only once."""
    players = entrants
    if tournament.is_coming:
        sizes = [max(stage.cut or 0, stage.table_size) for stage in tournament.stage_settings]
        players = max(entrants, tournament.min_players, *sizes)
    players += -players % 250 if players > 250 else 0
    plan = plans.plan_of(tournament)
    key = f"demands:{get_language()}:{sha256(repr((plan, players)).encode()).hexdigest()}"
    demands: Demands | None = cache.get(key)
    if demands is None:
        look = outlook.outlook_of(plan, players)
        length = roughly(max(1, (look.likely_end - plan.starts_at).total_seconds()))
        demands = Demands(look.visits, attendance_in_words(plan, look), length)
        cache.set(key, demands, KEPT_SECONDS)
    return demands


def attendance_in_words(plan: plans.TournamentPlan, look: outlook.Outlook) -> str:
    if plan.admits == Admits.BOTS:
        return _("Bots must stay connected while they play.")
    if all(stage.format == "duplicate" for stage in look.stages):
        return _("You may play all the deals in one sitting, at any time before the end.")
    if look.attendance == "online":
        return _("Players must stay online from start to end.")
    if look.attendance == "once_a_day":
        return _("One visit a day is enough to keep up, and a second keeps the tables moving.")
    if look.attendance == "twice_a_day":
        return _("It takes two visits a day to keep up, such as morning and evening.")
    words = _(
        "Two visits a day are not enough. Players must be ready to move within about %(time)s, or risk a forfeit."
    )
    return words % {"time": roughly(look.seconds_for_each_turn)}


def _conditions(event: Tournament) -> list[str]:
    values = {
        "least": event.min_rating,
        "most": event.max_rating,
        "places": event.capacity,
        "needed": event.min_players,
        "count": event.fill_to,
    }
    starts_duplicate = event.stage_settings[0].is_duplicate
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
        (event.late_entry and not starts_duplicate, _("You may enter late; the rounds that you missed score nothing.")),
        (event.late_entry and starts_duplicate, _("You may enter until the duplicate stage ends.")),
        (event.has_duplicate_stage, _("An owner and their bots get one entry between them.")),
    ]
    return [words % values for applies, words in conditions if applies]
