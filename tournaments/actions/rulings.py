"""Ruling on a match, with what follows for its tournament. Staff may rule on any match, a friendly included."""

from collections.abc import Sequence

import msgspec
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.refusals import Refusal
from games.models import Match
from games.play import rulings as match_rulings
from games.play.rulings import void_all
from games.queries.match_state import match_with_id
from ratings.ledger.intake import preview_ruling
from tournaments import log, notices
from tournaments.actions import ruling_effects
from tournaments.actions.ruling_effects import Later, RatingShift, RulingEffects
from tournaments.director import rounds
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Fixture, RoundStatus, Status, Tournament
from tournaments.policy import access
from tournaments.queries import snapshots
from tournaments.queries.snapshots import Snapshot


def check_may_rule(user: User, match: Match) -> Fixture | None:
    """Gives the match's place in its tournament, if it has one."""
    fixture = Fixture.objects.select_related("round__tournament").filter(match=match).first()
    if not (user.is_superuser or (fixture and access.may_manage(user, fixture.round.tournament))):
        raise Refusal(403, "forbidden", _("Only staff, or the organiser of its tournament, may rule on a match."))
    if fixture:
        access.check_impartial(user, _players_at([fixture]))
    return fixture


def preview(match_id: str, by: User, ranks: Sequence[int] | None, later: Later | None = None) -> RulingEffects:
    """What `rule` would change in standings, brackets and ratings. `ranks` is None to void the match."""
    match = match_with_id(match_id)
    fixture, places = check_may_rule(by, match), _checked(match, ranks)
    effects = RulingEffects()
    if fixture:
        effects = ruling_effects.effects_of(snapshots.load(fixture.round.tournament), fixture, places, later)
    moved = preview_ruling(match, places).largest
    effects.ratings = [RatingShift(one.player.name, one.before, one.after) for one in moved]
    return effects


def rule(match_id: str, intent: Intent, ranks: Sequence[int] | None, later: Later | None = None) -> RulingEffects:
    """Set a match's ranks, or with None void it. The same ruling again changes nothing.

    If other players would have sat at later tables, it is refused as `later_tables` unless `later` says what to do:
    `keep` them as they are, or `redraw`, which voids them and every round since.
    """
    match = match_with_id(match_id)
    fixture, places = check_may_rule(intent.by, match), _checked(match, ranks)
    if fixture is None:
        match_rulings.rule(match_id, places, intent.reason, intent.by, intent.now)
        return RulingEffects()
    tournament, effects = fixture.round.tournament, RulingEffects()

    def deed(act: Act) -> bool:
        nonlocal effects
        snapshot = snapshots.load(tournament)
        if not match_rulings.rule(match_id, places, act.reason, intent.by, intent.now):
            return False
        effects = ruling_effects.effects_of(snapshot, fixture, places, later)
        _follow(snapshot, fixture, effects, later, act)
        act.match, act.details = match, fixture.round.position | {"ranks": places} | act.details
        return True

    log.perform(tournament, intent, ActKind.RULE, deed, match_id, places, later, needs_reason=True)
    return effects


def _checked(match: Match, ranks: Sequence[int] | None) -> list[int] | None:
    if match.started_at is None:
        raise Refusal(409, "not_started", _("This match never had all its players, so there is nothing to rule on."))
    return None if ranks is None else match_rulings.checked_ranks(ranks, match.seats.count())


def _follow(snapshot: Snapshot, fixture: Fixture, effects: RulingEffects, later: Later | None, act: Act) -> None:
    tournament = snapshot.tournament
    if effects.needs_choice and later is None:
        detail = _("Later tables depend on this result. Choose whether to keep them, or to void and redraw them.")
        raise Refusal(409, "later_tables", detail, choices=["keep", "redraw"], effects=msgspec.to_builtins(effects))
    if effects.later_rounds:
        act.details = {"later": later or "keep"}
        if later == "redraw":
            _void_later_rounds(snapshot, effects, act)
    rounds.after_change(tournament, act.made_at, held_up=later == "redraw")
    seated = [player.pk for player in _players_at([fixture])]
    notices.from_organiser(tournament, act.pk, notices.RULED, seated, act.made_at, reason=act.reason)


def _void_later_rounds(snapshot: Snapshot, effects: RulingEffects, act: Act) -> None:
    assert act.by is not None
    tournament, doomed = snapshot.tournament, ruling_effects.rounds_to_redraw(snapshot, effects.later_rounds)
    fixtures = list(Fixture.objects.filter(round__in=doomed))
    access.check_impartial(act.by, _players_at(fixtures))
    void_all([fixture.pk for fixture in fixtures], act.reason, act.by, act.made_at)
    tournament.rounds.filter(pk__in=[one.pk for one in doomed]).update(status=RoundStatus.VOID)
    act.details["voided"] = len(fixtures)
    if tournament.status == Status.FINISHED:
        _reopen(tournament)


def _reopen(tournament: Tournament) -> None:
    tournament.status, tournament.ending, tournament.finished_at = Status.RUNNING, "", None
    tournament.entries.update(place=None)


def _players_at(fixtures: Sequence[Fixture]) -> list[User]:
    return list(User.objects.filter(seats__match__in=[fixture.pk for fixture in fixtures]).distinct())
