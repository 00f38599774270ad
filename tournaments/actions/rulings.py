"""Ruling on a match, with what follows for its tournament. Staff may rule on any match, a friendly included."""

from collections.abc import Sequence

import msgspec
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.refusals import Refusal
from games.models import Match
from games.play import result_sheets
from games.play import rulings as match_rulings
from games.play.rulings import void_all
from games.queries.match_state import match_with_id
from ratings.ledger.intake import preview_rulings
from tournaments import formats, log, notice_sentences, notices
from tournaments.actions import ruling_effects
from tournaments.actions.ruling_effects import Later, RanksByMatch, RatingShift, RulingEffects, Scores
from tournaments.director import drawing, rounds
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Fixture, RoundStatus, Status, Tournament
from tournaments.policy import access
from tournaments.queries import snapshots
from tournaments.queries.snapshots import Snapshot


class RoundRedrawn(Refusal):
    def __init__(self) -> None:
        detail = _("This match's round was voided and drawn again, so the match stays void.")
        super().__init__(409, "round_redrawn", detail)


def check_may_rule(user: User, match: Match) -> Fixture | None:
    """Gives the match's place in its tournament, if it has one."""
    fixture = Fixture.objects.select_related("round__tournament").filter(match=match).first()
    if not (user.is_superuser or (fixture and access.may_manage(user, fixture.round.tournament))):
        raise Refusal(403, "forbidden", _("Only staff, or the organiser of its tournament, may rule on a match."))
    if fixture:
        access.check_impartial(user, _players_at([fixture.pk]))
        check_not_redrawn(match.pk)
    return fixture


def check_not_redrawn(match_id: str) -> None:
    if Fixture.objects.filter(pk=match_id, round__status=RoundStatus.VOID).exists():
        raise RoundRedrawn


def preview(
    match_id: str,
    by: User,
    ranks: Sequence[int] | None,
    later: Later | None = None,
    *,
    whole_table: bool = False,
    scores: Scores = None,
) -> RulingEffects:
    """What `rule` would change in standings, brackets and ratings. `ranks` is None to void the match."""
    match = match_with_id(match_id)
    fixture = check_may_rule(by, match)
    ranks_by_match = _ranks_by_match(match, fixture, _checked(match, ranks, scores), whole_table)
    effects = RulingEffects()
    if fixture:
        snapshot = _snapshot_for(fixture)
        effects = ruling_effects.effects_of(snapshot, fixture, ranks_by_match, later, scores)
        if later == "redraw":
            doomed = ruling_effects.rounds_to_redraw(snapshot, effects.later_rounds)
            ranks_by_match = {**ranks_by_match, **dict.fromkeys(ruling_effects.matches_in(snapshot, doomed))}
    moved = preview_rulings(match, ranks_by_match)
    effects.ratings = [RatingShift(one.player.name, one.before, one.after) for one in moved.largest]
    effects.ratings_progress = moved.progress
    return effects


def rule(
    match_id: str,
    intent: Intent,
    ranks: Sequence[int] | None,
    later: Later | None = None,
    *,
    whole_table: bool = False,
    scores: Scores = None,
) -> RulingEffects:
    """Set a match's ranks, or with None void it. The same ruling again changes nothing.

    With real cards, `scores` may replace those that were reported.
    With `whole_table`, each player gets the same place in every match of the table.
    If other players would have sat at later tables, it is refused as `later_tables` unless `later` says what to do:
    `keep` them as they are, or `redraw`, which voids them and every round since.
    """
    match = match_with_id(match_id)
    fixture, places = check_may_rule(intent.by, match), _checked(match, ranks, scores)
    if fixture is None:
        match_rulings.rule(match_id, places, intent.reason, intent.by, intent.now, scores=scores)
        return RulingEffects()
    ranks_by_match = _ranks_by_match(match, fixture, places, whole_table)
    effects = RulingEffects()
    foreseen_on = foreseen = None
    if drawing.is_large(fixture.round.tournament):  # working out the effects may draw several rounds again
        earlier = _snapshot_for(fixture)
        foreseen_on = _grounds_for_later_rounds(earlier)
        foreseen = ruling_effects.effects_of(earlier, fixture, ranks_by_match, later, scores)

    def deed(act: Act) -> bool:
        nonlocal effects
        snapshot = _snapshot_for(fixture)
        changed = []
        for ruled_id, its_ranks in ranks_by_match.items():
            its_scores = scores if ruled_id == match_id else None
            changed.append(
                match_rulings.rule(ruled_id, its_ranks, act.reason, intent.by, intent.now, scores=its_scores)
            )
        if not any(changed):
            return False
        if foreseen and foreseen_on == _grounds_for_later_rounds(snapshot):
            effects = foreseen
        else:
            effects = ruling_effects.effects_of(snapshot, fixture, ranks_by_match, later, scores)
        act.match, act.details = match, fixture.round.position | {"ranks": places}
        if len(ranks_by_match) > 1:
            act.details["matches"] = len(ranks_by_match)
        _follow(snapshot, fixture, effects, later, act)
        return True

    identity = [match_id, places, later]
    if whole_table:
        identity.append("whole table")
    if scores is not None:
        identity.append(list(scores))
    log.perform(fixture.round.tournament, intent, ActKind.RULE, deed, *identity, needs_reason=True)
    return effects


def _snapshot_for(fixture: Fixture) -> Snapshot:
    """The round may have been redrawn since the fixture was read."""
    snapshot = snapshots.load(fixture.round.tournament)
    if fixture.round not in snapshot.rounds:
        raise RoundRedrawn
    return snapshot


def _grounds_for_later_rounds(snapshot: Snapshot) -> tuple[formats.Event, list[int]]:
    """All but the results of the running round, which keep coming in, and on which no other round rests."""
    event = snapshot.event
    if event.has_open_table:
        event = msgspec.structs.replace(event, rounds=event.rounds[: -len(event.latest_rounds)])
    return event, [played.pk for played in snapshot.rounds]


def _ranks_by_match(match: Match, fixture: Fixture | None, places: list[int] | None, whole_table: bool) -> RanksByMatch:
    if fixture is None or not whole_table:
        return {match.pk: places}
    series = fixture.table.fixtures.all()
    if places is None:
        return dict.fromkeys(one.pk for one in series)
    # The seats rotate from one match to the next.
    place_of = dict(zip(fixture.entries, places, strict=True))
    return {one.pk: [place_of[entry_id] for entry_id in one.entries] for one in series}


def _checked(match: Match, ranks: Sequence[int] | None, scores: Scores) -> list[int] | None:
    if match.started_at is None:
        raise Refusal(409, "not_started", _("This match never had all its players, so there is nothing to rule on."))
    if scores is not None:
        result_sheets.check_not_hosted(match)
        if ranks is None:
            raise Refusal(422, "invalid_scores", _("A void match takes no scores."))
        return result_sheets.checked_sheet(match.game, match.seats.count(), ranks, scores).ranks
    return None if ranks is None else match_rulings.checked_ranks(ranks, match.seats.count())


def _follow(snapshot: Snapshot, fixture: Fixture, effects: RulingEffects, later: Later | None, act: Act) -> None:
    tournament = snapshot.tournament
    if effects.needs_choice and later is None:
        detail = _("Later tables depend on this result. Choose whether to keep them, or to void and redraw them.")
        raise Refusal(409, "later_tables", detail, choices=["keep", "redraw"], effects=msgspec.to_builtins(effects))
    if effects.later_rounds:
        act.details["later"] = later or "keep"
        if effects.later_rounds[-1].kind == "extra":
            act.details["extra_round"] = True
        if later == "redraw":
            _void_later_rounds(snapshot, effects, act)
    rounds.after_change(tournament, act.made_at, held_up=act.details.get("later") == "redraw")
    seated = [player.pk for player in _players_at([fixture.pk])]
    notices.from_organiser(tournament, act.pk, notice_sentences.RULED, seated, act.made_at, reason=act.reason)


def _void_later_rounds(snapshot: Snapshot, effects: RulingEffects, act: Act) -> None:
    assert act.by is not None
    tournament, doomed = snapshot.tournament, ruling_effects.rounds_to_redraw(snapshot, effects.later_rounds)
    match_ids = ruling_effects.matches_in(snapshot, doomed)
    access.check_impartial(act.by, _players_at(match_ids))
    void_all(match_ids, act.reason, act.by, act.made_at)
    tournament.rounds.filter(pk__in=[one.pk for one in doomed]).update(status=RoundStatus.VOID)
    act.details["voided"] = len(match_ids)
    if tournament.status == Status.FINISHED:
        _reopen(tournament)


def _reopen(tournament: Tournament) -> None:
    tournament.status, tournament.ending, tournament.finished_at = Status.RUNNING, "", None
    tournament.entries.update(place=None)


def _players_at(match_ids: Sequence[str]) -> list[User]:
    return list(User.objects.filter(seats__match__in=match_ids).distinct())
