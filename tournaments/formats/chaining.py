"""Chaining the stages: which round comes next, and which later rounds a changed result bears on."""

from random import Random
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tournaments.formats import duplicate, elimination, league, swiss
from tournaments.formats.elimination import BracketTable
from tournaments.formats.ranking import field_of, standings
from tournaments.formats.values import Draw, Event, Over, Player, Round

MOST_PAIRINGS_REDRAWN = 5  # drawing a round again is slow, and one that is only paired differently is still sound


class RoundStillOpen(ValueError):
    pass


class Knock(Struct, frozen=True):
    """A later round that a change bears on.

    `cut`: others would have reached its stage. `bracket`: others would sit at `slots`. `pairing`: the same players
    would have been paired or seeded differently, so the round is still sound.
    """

    stage: int
    number: int
    kind: Literal["cut", "bracket", "pairing"]
    slots: tuple[str, ...]  # the tables that would differ
    leaving: tuple[Player, ...] = ()  # from the stage, or from those tables
    joining: tuple[Player, ...] = ()


def next_round(event: Event, *, quick: bool = False) -> Round | Over:
    """The round to play next. `quick` settles for a rougher Swiss pairing, for simulations."""
    if event.has_open_table:
        raise RoundStillOpen("The last round still has a table without a result.")
    event = replace(event, is_finished=False)  # what would be played, were it reopened
    current = event.rounds[-1].stage if event.rounds else 0
    for stage in range(current, len(event.stages)):
        has_begun = bool(event.rounds_of(stage))
        if has_begun and (event.stages[stage].at_once or event.stages[stage].is_duplicate):
            continue
        if drawn := _next_in_stage(event, stage, quick):
            return drawn
        if not has_begun:
            return Over("too_few_players")
    return Over("completed" if _ran_its_course(event, current) else "too_few_players")


def starting_together(event: Event, first: Round) -> list[Round]:
    """The rounds that start when `first` does, itself included: in a league played at once, all of them."""
    rounds = [first]
    while event.stages[first.stage].at_once:
        so_far = replace(event, rounds=(*event.rounds, *rounds))
        drawn = _next_in_stage(so_far, first.stage, quick=False)
        if drawn is None:
            break
        rounds.append(drawn)
    return rounds


def _next_in_stage(event: Event, stage: int, quick: bool) -> Round | None:
    field, active = field_of(event, stage), event.active
    may_play_alone = stage == 0 and event.stages[0].is_duplicate  # against par
    if len(active.intersection(field)) < (1 if may_play_alone else event.min_seats):
        return None
    drawn = _draw(event, stage, field, quick)
    if drawn is None:
        return None
    absent = tuple(one.id for one in event.entrants if one.id not in active)
    number = len(event.rounds_of(stage)) + 1
    return Round(stage, number, tuple(drawn.tables), tuple(drawn.byes), tuple(field), absent)


def _draw(event: Event, stage: int, field: list[Player], quick: bool) -> Draw | None:
    settings, played = event.stages[stage], len(event.rounds_of(stage))
    random = Random(f"{event.seed}/{stage}/{played}")
    if settings.is_bracket:
        return elimination.draw(event, stage, field)
    if settings.is_duplicate:
        return duplicate.draw(event, field)
    if settings.format == "league":
        return league.draw(event, stage, field, random)
    if played >= (settings.rounds or 0):
        return None
    active = event.active
    points = {row.player: row.points for row in standings(event, stage) if row.player in active}
    return swiss.draw(event, stage, points, random, quick)


def _ran_its_course(event: Event, stage: int) -> bool:
    settings, rounds = event.stages[stage], event.rounds_of(stage)
    if settings.is_bracket:
        return elimination.was_decided(event, stage, field_of(event, stage))
    if settings.is_duplicate or len(event.active.intersection(field_of(event, stage))) >= event.min_seats:
        return True
    largest = max(league.group_sizes(settings, len(rounds[0].field), event.min_seats))
    return len(rounds) >= league.length(settings, largest)


def bracket(event: Event, stage: int) -> list[BracketTable]:
    """A bracket stage's tables, past and future, in the order played. Before it begins: as things stand."""
    return elimination.drawing(event, stage, field_of(event, stage)) if event.stages[stage].is_bracket else []


def knock_on(before: Event, after: Event) -> list[Knock]:
    """The existing rounds that would have been drawn otherwise, had `after`'s results and adjustments held all along.

    To redraw, drop the first of them and all that follow, and call `next_round`. Keeping them is always safe.
    Of the Swiss and league rounds that do not open a stage, only the first few are looked at.
    """
    changed = [at + 1 for at, (old, new) in enumerate(zip(before.rounds, after.rounds, strict=False)) if old != new]
    adjusted = {one.stage for one in set(before.adjustments) ^ set(after.adjustments)}
    changed += [at for at, played in enumerate(after.rounds) if adjusted and played.stage > min(adjusted)]
    knocks, pairings = [], 0
    for at in range(min(changed, default=len(after.rounds)), min(len(before.rounds), len(after.rounds))):
        played = after.rounds[at]
        if played.number > 1 and after.stages[played.stage].at_once:
            continue  # it was drawn before any result of its stage
        if played.number > 1 and not after.stages[played.stage].is_bracket:
            pairings += 1
            if pairings > MOST_PAIRINGS_REDRAWN:
                continue
        if knock := _difference(after, played, _redrawn(before, at), _redrawn(after, at)):
            knocks.append(knock)
    return knocks


def _redrawn(event: Event, at: int) -> Round | None:
    """Round `at`, drawn afresh for the entrants who were there at the time."""
    absent = set(event.rounds[at].absent)
    known = {player for played in event.rounds[: at + 1] for player in (*played.field, *played.present)}
    entrants = tuple(
        replace(one, status="withdrawn" if one.id in absent else "active") for one in event.entrants if one.id in known
    )
    earlier = replace(event, entrants=entrants, rounds=event.rounds[:at])
    if earlier.has_open_table:
        return None
    drawn = next_round(earlier)
    return drawn if isinstance(drawn, Round) else None


def _places(played: Round | None) -> dict[str, set[Player]]:
    places = {table.slot: set(table.players) for table in played.tables} if played else {}
    for bye in played.byes if played else ():
        places.setdefault(bye.slot, set()).add(bye.player)
    return places


def _difference(event: Event, real: Round, old: Round | None, new: Round | None) -> Knock | None:
    was, would, sat = _places(old), _places(new), _places(real)
    slots = tuple(slot for slot in sat if was.get(slot) != would.get(slot) != sat[slot])
    if not slots:
        return None
    if real.number == 1 and new and set(new.field) != set(real.field):
        leaving, joining = set(real.field) - set(new.field), set(new.field) - set(real.field)
        return Knock(real.stage, 1, "cut", slots, tuple(sorted(leaving)), tuple(sorted(joining)))
    if new and event.stages[real.stage].is_duplicate:
        return None  # the order of its tables decides nothing
    if real.number == 1 or not event.stages[real.stage].is_bracket:
        return Knock(real.stage, real.number, "pairing", slots)
    leaving = {player for slot in slots for player in sat[slot] - would.get(slot, set())}
    joining = {player for slot in slots for player in would.get(slot, set()) - sat[slot]}
    return Knock(real.stage, real.number, "bracket", slots, tuple(sorted(leaving)), tuple(sorted(joining)))
