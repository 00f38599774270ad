"""The formats' codes in words, for the players' pages and the organiser's alike."""

from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from tournaments.formats import Slot, Source, Stage
from tournaments.formats.duplicate import PLAYERS_TO_A_DEAL
from tournaments.formats.values import AUTO, MOST_ROUNDS_AT_ONCE
from tournaments.models import Level

FORMAT_NAMES = {
    "swiss": gettext_lazy("Swiss"),
    "league": gettext_lazy("League"),
    "knockout": gettext_lazy("Knockout"),
    "double_elimination": gettext_lazy("Double elimination"),
    "duplicate": gettext_lazy("Duplicate"),
}
TIEBREAK_NAMES = {
    "opponents": gettext_lazy("Opponents"),
    "head_to_head": gettext_lazy("Head to head"),
    "wins": gettext_lazy("Wins"),
    "beaten": gettext_lazy("Opponents beaten"),
    "match_points": gettext_lazy("Match points"),
    "score": gettext_lazy("Score"),
    "seed": gettext_lazy("Seed"),
}
TIEBREAK_MEANINGS = {
    "opponents": gettext_lazy("The mean of the points of everyone you sat with, once for each meeting."),
    "head_to_head": gettext_lazy("Times ahead of, less times behind, those who are level with you so far."),
    "wins": gettext_lazy("Tables at which you were first, alone or not."),
    "beaten": gettext_lazy(
        "The mean of your opponents' points: in full if you beat them, half if you tied, and as 0 if they beat you."
    ),
    "match_points": gettext_lazy("Your points from every single match, added up."),
    "score": gettext_lazy("The game's own scores, added up."),
    "seed": gettext_lazy("Your seed in this stage. Lower is better."),
}
# Standing.split, as a table cell.
SPLIT_NAMES = TIEBREAK_NAMES | {
    "points": gettext_lazy("Points"),
    "group_rank": gettext_lazy("Place in group"),
    "points_per_round": gettext_lazy("Points per round"),
    "bracket": gettext_lazy("Went further"),
    "table_place": gettext_lazy("Place at last table"),
    "stage": gettext_lazy("Later stage"),
    "disqualified": gettext_lazy("Disqualification"),
}
# Standing.split, where no figure tells it.
SPLIT_SENTENCES = {
    "group_rank": gettext_lazy("%(ahead)s is ahead of %(behind)s by a better place in their group."),
    "bracket": gettext_lazy("%(ahead)s is ahead of %(behind)s by going further in the bracket."),
    "table_place": gettext_lazy("%(ahead)s went as far as %(behind)s, and was better placed at the last table."),
    "stage": gettext_lazy("%(ahead)s is ahead of %(behind)s by reaching a later stage."),
    "disqualified": gettext_lazy("%(ahead)s is ahead of %(behind)s, who was disqualified."),
}
# Finish.split, between equal ranks.
TIE_SENTENCES = {
    "forfeits": gettext_lazy("%(ahead)s and %(behind)s tied. %(ahead)s is ahead with fewer forfeits."),
    "tiebreak": gettext_lazy("%(ahead)s and %(behind)s tied. %(ahead)s is ahead on the game's own tie-break."),
    "score": gettext_lazy("%(ahead)s and %(behind)s tied. %(ahead)s is ahead with the higher score."),
    "seed": gettext_lazy("%(ahead)s and %(behind)s tied on everything. %(ahead)s is ahead as the better seed."),
}
# Reason.code
SEATING_REASONS = {
    "seeded": gettext_lazy("Seated by seed."),
    "same_points": gettext_lazy("All were on the same points."),
    "close_points": gettext_lazy("Seated with those closest on points."),
    "schedule": gettext_lazy("Seated by the league's schedule."),
    "reseated": gettext_lazy("Seated afresh, because the field changed."),
    "bracket": gettext_lazy("Seated by the bracket."),
    "repeat": gettext_lazy("No seating was found that avoids these repeats: %(players)s."),
    "not_kept_apart": gettext_lazy("These could not be kept apart: %(players)s."),
    "swapped": gettext_lazy("The organiser swapped a seat here."),
}
# RoundPoints.kind, other than `played`.
UNPLAYED_ROUNDS = {
    "bye": gettext_lazy("A bye. It is worth 1 point, but is not a win in the tie-breaks."),
    "absent": gettext_lazy("Missed this round."),
    "void": gettext_lazy("The table is void."),
    "open": gettext_lazy("Still playing."),
}
# DealPoints.kind, other than `played`.
UNPLAYED_DEALS = {
    "unfinished": gettext_lazy("Resigned, or not finished in time."),
    "void": gettext_lazy("The match is void."),
    "open": gettext_lazy("Still playing."),
}
SCHEDULED_REST = gettext_lazy("A bye that everyone in the group has in turn. It is worth no point.")


def figure(number: float, decimals: int = 2) -> str:
    """With no more decimals than it needs."""
    needed = next((places for places in range(decimals) if round(number, places) == round(number, decimals)), decimals)
    return floatformat(number, needed).replace("-", "−")


def chance(share: float | None) -> str:
    """The chance as a percentage. It is never shown as 0 or 100, which a simulation cannot prove."""
    if share is None:
        return ""
    return "<1%" if share < 0.01 else ">99%" if share > 0.99 else f"{round(100 * share)}%"


def format_name(stages: tuple[Stage, ...]) -> str:
    return " → ".join(str(FORMAT_NAMES[stage.format]) for stage in stages)


def stage_name(stages: tuple[Stage, ...], stage: int) -> str:
    name = str(FORMAT_NAMES[stages[stage].format])
    return name if len(stages) == 1 else _("Stage %(number)s: %(format)s") % {"number": stage + 1, "format": name}


def round_name(stages: tuple[Stage, ...], stage: int, number: int) -> str:
    if len(stages) == 1:
        return _("Round %(number)s") % {"number": number}
    return _("Stage %(stage)s, round %(number)s") % {"stage": stage + 1, "number": number}


def name_of_rounds_together(stages: tuple[Stage, ...], stage: int, number: int) -> str:
    """For what starts, is extended and closes as one: a round, or all the rounds of a league played at once."""
    if not stages[stage].at_once:
        return round_name(stages, stage, number)
    if len(stages) == 1:
        return _("All rounds")
    return _("Stage %(stage)s, all rounds") % {"stage": stage + 1}


def with_round(stage: Stage, round_number: int, name: str) -> str:
    """Where rounds run at once, several open tables have the same name."""
    if not stage.at_once:
        return name
    return _("Round %(number)s: %(table)s") % {"number": round_number, "table": name}


def table_name(stage: Stage, slot: str, number: int = 0) -> str:
    """In a bracket by its place in the drawing, which is known before it is played; elsewhere by its `number`."""
    side, level, position = Slot.read(slot)
    if not stage.is_bracket:
        words = _("Table %(number)s, group %(group)s") if stage.groups > 1 else _("Table %(number)s")
        return words % {"number": number, "group": level}
    names = {
        "main": _("Table %(number)s"),
        "upper": _("Upper %(number)s"),
        "lower": _("Lower %(number)s"),
        "final": _("Final"),
        "reset": _("Second final"),
    }
    return names[side] % {"number": f"{level}.{position}"}


def source_name(stage: Stage, source: Source) -> str:
    if source.slot is None:
        return _("Seed %(number)s") % {"number": source.place}
    values = {"table": table_name(stage, source.slot), "place": source.place}
    if source.place == 1:
        return _("Winner of %(table)s") % values
    return (_("Loser of %(table)s") if stage.table_size == 2 else _("Place %(place)s at %(table)s")) % values


def stage_in_words(stage: Stage) -> str:
    """A few whole sentences."""
    if stage.is_duplicate:
        return " ".join(filter(None, [_cut_in_words(stage), *_duplicate_in_words(stage)]))
    sentences = [_cut_in_words(stage), _format_in_words(stage)]
    if stage.at_once:
        sentences.append(_("All the rounds start together, so you play all your tables at once."))
    if stage.at_once and not stage.rounds:
        sentences.append(_("There are at most %(most)s rounds.") % {"most": MOST_ROUNDS_AT_ONCE})
    if stage.groups > 1:
        sentences.append(_("The field is split into %(count)s groups.") % {"count": stage.groups})
    if stage.format == "double_elimination" and stage.table_size == 2 and stage.reset:
        sentences.append(_("If the lower bracket's player wins the final, a second final decides."))
    if stage.matches_per_table > 1:
        words = _("Each table plays %(count)s matches at once, with the seats rotated.")
        sentences.append(words % {"count": stage.matches_per_table})
    return " ".join(filter(None, sentences))


def group_rules(stages: tuple[Stage, ...], stage: int, scoring_version: int) -> list[str]:
    """How a league's groups are ranked against each other. Empty for any other stage."""
    if stages[stage].groups == 1:
        return []
    rules = [_("Each group is ranked by itself. Every group's winner comes before any runner-up, and so on.")]
    if scoring_version == 1:
        return [*rules, _("Those with the same place in their groups are ordered by points, then by the tie-breaks.")]
    rules.append(
        _(
            "Those with the same place in their groups are ordered by points per round, leaving out byes, "
            "then by points and the tie-breaks."
        )
    )
    if stages[stage].table_size == 2:
        rules.append(_("A bye that everyone in a group has in turn is worth no point."))
    if stage + 1 < len(stages) and stages[stage + 1].cut:
        rules.append(_("The cut takes the best of each group, then the second of each, until it is full."))
    return rules


def _cut_in_words(stage: Stage) -> str:
    return _("The best %(count)s play this stage.") % {"count": stage.cut} if stage.cut else ""


def _duplicate_in_words(stage: Stage) -> list[str]:
    deals = ngettext(
        "You play %(count)s deal at a table of %(seats)s, against house bots (%(level)s).",
        "You play %(count)s deals at a table of %(seats)s, against house bots (%(level)s).",
        stage.matches_per_table,
    )
    values = {"count": stage.matches_per_table, "seats": stage.table_size, "level": Level(stage.rivals).label}
    shared = _("Everyone has the same cards and the same seat, and equal play meets equal replies.")
    if stage.pool == AUTO:
        shared = _(
            "You are compared with those who had the same cards and seat. From %(players)s players on, "
            "each deal is drawn from a pool, so not everyone has the same."
        )
    elif stage.pool != 1:
        shared = _("Each deal is drawn from a pool of %(pool)s, and you are compared with those who drew the same.")
    return [deals % values, shared % {"pool": stage.pool, "players": 2 * PLAYERS_TO_A_DEAL}]


def _format_in_words(stage: Stage) -> str:
    values = {"rounds": stage.rounds, "seats": stage.table_size, "count": stage.going_on}
    if stage.format == "swiss":
        words = ngettext(
            "%(rounds)s round at tables of %(seats)s. Nobody is knocked out.",
            "%(rounds)s rounds at tables of %(seats)s, each against players on similar points. Nobody is knocked out.",
            stage.rounds or 0,
        )
    elif stage.format == "league" and stage.rounds:
        words = ngettext(
            "%(rounds)s round at tables of %(seats)s, on a fixed schedule.",
            "%(rounds)s rounds at tables of %(seats)s, on a fixed schedule.",
            stage.rounds,
        )
    elif stage.format == "league":
        words = _("Tables of %(seats)s on a fixed schedule, until everyone has met about once.")
    else:
        words = ngettext(
            "At tables of %(seats)s, the winner goes on.",
            "At tables of %(seats)s, the best %(count)s go on.",
            stage.going_on,
        )
        misses = _("A first miss drops you to the lower bracket, and a second puts you out.")
        others = _("The rest are out.") if stage.format == "knockout" else misses
        return f"{words % values} {others}"
    return words % values
