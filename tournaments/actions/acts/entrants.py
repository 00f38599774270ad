"""Acts on who plays and where they stand."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts import names
from accounts.models import User
from foundation.db import sql
from foundation.refusals import Refusal
from tournaments import notices
from tournaments.actions.acts.definition import Wording, organiser_act
from tournaments.actions.entering import entries
from tournaments.director import forfeits, places, rounds, seeding
from tournaments.log import Intent
from tournaments.models import HOLDING, Act, ActKind, Adjustment, Entry, EntryStatus, RoundStatus, Status, Tournament
from tournaments.policy import access, admission

MOST_POINTS = 1_000


@organiser_act(
    kind=ActKind.RESEED,
    summary="Name the top seeds",
    body_name="TopSeeds",
    needs_reason=True,
    wording=Wording(
        title=gettext_lazy("Change the seeds"),
        explanation=gettext_lazy("Seeds decide the first round's tables. They can change until it starts."),
        button=gettext_lazy("Save the seeds"),
        done=gettext_lazy("The seeds are changed."),
    ),
)
def reseed(tournament: Tournament, intent: Intent, act: Act, players: list[str]) -> bool:
    """Make these the top seeds, in this order; the rest follow as they would have. Only until round 1 starts."""
    if tournament.is_over or tournament.rounds.latest_started():
        raise Refusal(409, "already_started", _("Seeds cannot change once the first round has started."))
    top = [entry.pk for entry in _entered(tournament, players)]
    seeded = list(tournament.entries.exclude(seed=None).order_by("seed").values_list("pk", flat=True))
    chosen = set(top)
    wanted = top if tournament.is_coming else top + [pk for pk in seeded if pk not in chosen]
    if wanted == seeded:
        return False
    tournament.entries.update(seed=None)
    sql.update("tournaments_entry", [{"id": pk, "seed": seed} for seed, pk in enumerate(wanted, 1)])
    act.details = {"players": len(top)}
    rounds.after_change(tournament, intent.now)
    return True


@organiser_act(
    kind=ActKind.KEEP_APART,
    summary="Seat a team's players apart",
    body_name="TeamKeptApart",
    wording=Wording(
        title=gettext_lazy("Keep players apart"),
        explanation=gettext_lazy(
            "Members of one team, family or club are seated at different tables wherever possible."
        ),
        button=gettext_lazy("Save"),
        done=gettext_lazy("The team is saved."),
    ),
)
def keep_apart(tournament: Tournament, intent: Intent, act: Act, players: list[str], team: str) -> bool:
    """Put the players in a team, whose members are seated apart wherever possible. An empty name takes them out."""
    access.check_not_over(tournament)
    if len(name := team.strip()) > 40:
        raise Refusal(422, "invalid_team", _("A team's name is at most 40 characters."))
    changing = [entry.pk for entry in _entered(tournament, players) if entry.team != name]
    if changing:
        Entry.objects.filter(pk__in=changing).update(team=name)
        act.details = {"team": name, "players": len(changing)}
        rounds.after_change(tournament, intent.now)
    return bool(changing)


@organiser_act(
    kind=ActKind.SUBSTITUTE,
    summary="Hand a place to another player",
    body_name="Substitution",
    needs_reason=True,
    adds_up=True,
    entry_statuses=(EntryStatus.ENTERED, EntryStatus.WITHDRAWN, EntryStatus.DISQUALIFIED),
    wording=Wording(
        title=gettext_lazy("Bring in a substitute"),
        explanation=gettext_lazy(
            "The substitute takes over the place, with its seed and results, from the next round."
        ),
        button=gettext_lazy("Substitute"),
        done=gettext_lazy("The substitute has the place."),
        in_log=gettext_lazy("%(other)s takes the place of %(player)s."),
    ),
)
def substitute(tournament: Tournament, intent: Intent, act: Act, player: str, substitute: str) -> bool:
    """Hand a place, with its seed and results, to another player from the next round. Open tables are left as they are.

    Unless staff ask, the substitute must have accepted (and so be waiting), or be a house bot.
    """
    access.check_not_over(tournament)
    entry = entries.entry_named(tournament, player)
    joining = entries.player_for(tournament, substitute)
    if entry.status != EntryStatus.ENTERED and not (entry.seed and tournament.started_at):
        raise Refusal(409, "not_entered", _("%(name)s has no place to hand over.") % {"name": entry.player.username})
    if joining == entry.player:
        raise Refusal(422, "same_player", _("Choose two different players."))
    _free_for_a_place(tournament, intent.by, joining)
    act.player, act.other = entry.player, joining
    _hand_over(tournament, entry, act)
    notices.from_organiser(tournament, act.pk, notices.SUBSTITUTED, [joining.pk], intent.now)
    return True


@organiser_act(
    kind=ActKind.DISQUALIFY,
    summary="Disqualify a player",
    body_name="OnPlayer",
    needs_reason=True,
    is_grave=True,
    entry_statuses=(*HOLDING, EntryStatus.WITHDRAWN),
    wording=Wording(
        title=gettext_lazy("Disqualify a player"),
        explanation=gettext_lazy(
            "They forfeit their open matches, are placed last and cannot come back unless you reinstate them."
        ),
        button=gettext_lazy("Disqualify"),
        done=gettext_lazy("The player is disqualified."),
        labels={"player": gettext_lazy("Player")},
    ),
)
def disqualify(tournament: Tournament, intent: Intent, act: Act, player: str) -> bool:
    """Forfeit the player's open seats, seat them no more and place them last. Their results stand for the others."""
    entry = entries.entry_named(tournament, player)
    if entry.status in (EntryStatus.DISQUALIFIED, EntryStatus.REPLACED):
        return False
    if tournament.status == Status.CANCELLED:
        access.check_not_over(tournament)
    forfeits.check_not_at_table_with(tournament, intent.by, entry.player)
    act.player = entry.player
    places.take_away(tournament, entry, EntryStatus.DISQUALIFIED, intent.now)
    notices.from_organiser(tournament, act.pk, notices.DISQUALIFIED, [entry.player_id], intent.now, reason=act.reason)
    return True


@organiser_act(
    kind=ActKind.REINSTATE,
    summary="Lift a disqualification",
    body_name="OnPlayer",
    needs_reason=True,
    entry_statuses=(EntryStatus.DISQUALIFIED,),
    wording=Wording(
        title=gettext_lazy("Lift a disqualification"),
        explanation=gettext_lazy("They then count as withdrawn, and may come back. Forfeited matches stay forfeited."),
        button=gettext_lazy("Reinstate"),
        done=gettext_lazy("The player is reinstated."),
        labels={"player": gettext_lazy("Player")},
    ),
)
def reinstate(tournament: Tournament, intent: Intent, act: Act, player: str) -> bool:
    """Lift a disqualification. The player counts as withdrawn and may come back. Forfeited seats stay forfeited."""
    entry = entries.entry_named(tournament, player)
    if entry.status != EntryStatus.DISQUALIFIED:
        return False
    access.check_impartial(intent.by, [entry.player])
    act.player = entry.player
    places.take_away(tournament, entry, EntryStatus.WITHDRAWN, intent.now)
    return True


@organiser_act(
    kind=ActKind.ADJUST,
    summary="Give or take points",
    body_name="PointsAdjustment",
    needs_reason=True,
    adds_up=True,
    identity=lambda tournament, intent, player, points: (names.fold(player), float(points)),
    entry_statuses=(EntryStatus.ENTERED, EntryStatus.WITHDRAWN),
    wording=Wording(
        title=gettext_lazy("Adjust points"),
        explanation=gettext_lazy(
            "It counts in the current stage, where winning a table is worth 1 point. You can take it back."
        ),
        done=gettext_lazy("The points are adjusted."),
        in_log=gettext_lazy("Points for %(player)s: %(points)s."),
    ),
)
def adjust(tournament: Tournament, intent: Intent, act: Act, player: str, points: float) -> bool:
    """Give points in the current stage, or take them if negative. Winning a table is worth 1. `undo` takes it back."""
    if not 0.001 <= abs(points) <= MOST_POINTS:
        raise Refusal(422, "invalid_points", _("Give or take from 0.001 to 1,000 points."))
    entry, stage = entries.entry_named(tournament, player), stage_for_points(tournament)
    latest = tournament.rounds.latest_started()
    if entry.seed is None or (latest and stage and entry.pk not in latest.field):
        detail = _("%(name)s is not in the current stage.") % {"name": entry.player.username}
        raise Refusal(409, "not_in_stage", detail)
    access.check_impartial(intent.by, [entry.player])
    act.player, act.details = entry.player, {"stage": stage + 1, "points": round(points, 3)}
    Adjustment.objects.create(act=act, entry=entry, stage=stage, points=round(points, 3))
    rounds.after_change(tournament, intent.now)
    return True


def stage_for_points(tournament: Tournament) -> int:
    """Only the current one, since a later stage rests on an earlier one's table."""
    if tournament.status not in (Status.RUNNING, Status.FINISHED):
        raise Refusal(409, "not_running", _("This tournament is not running."))
    latest = tournament.rounds.latest_started()
    stage = latest.stage if latest else 0
    if tournament.stage_settings[stage].is_bracket:
        raise Refusal(409, "no_points", _("Points decide nothing in a bracket. Rule on a match instead."))
    return stage


def _entered(tournament: Tournament, players: Sequence[str]) -> list[Entry]:
    entered = tournament.entries.entered().select_related("player")
    by_name, found = {entry.player.folded_name: entry for entry in entered}, []
    for name in players:
        if (entry := by_name.pop(names.fold(name), None)) is None:
            detail = _("“%(name)s” is not entered, or is named twice.") % {"name": name[:40]}
            raise Refusal(422, "not_entered", detail)
        found.append(entry)
    return found


def _free_for_a_place(tournament: Tournament, by: User, player: User) -> None:
    own = tournament.entries.filter(player=player).first()
    named = {"name": player.username}
    if own and (own.status in (EntryStatus.DISQUALIFIED, EntryStatus.REPLACED) or _has_a_place(tournament, own)):
        raise Refusal(409, "already_entered", _("%(name)s has, or had, a place of their own.") % named)
    if not access.needs_no_asking(by, player) and not (own and own.status in HOLDING):
        raise Refusal(403, "not_accepted", _("%(name)s has not agreed to play. Invite them first.") % named)
    if tournament.started_at:
        access.check_impartial(by, [player])  # the place comes with its points
    if not by.is_superuser:
        admission.check_kind(tournament, player)
    if own:
        own.delete()


def _has_a_place(tournament: Tournament, entry: Entry) -> bool:
    """A late entrant who has no round or points yet may still give theirs up."""
    if tournament.is_coming:
        return entry.status == EntryStatus.ENTERED
    fields = tournament.rounds.exclude(status=RoundStatus.DRAFT).values_list("field", flat=True)
    return entry.seed is not None and (any(entry.pk in field for field in fields) or entry.adjustments.exists())


def _hand_over(tournament: Tournament, entry: Entry, act: Act) -> None:
    assert act.player is not None
    assert act.other is not None
    left_as = EntryStatus.DISQUALIFIED if entry.status == EntryStatus.DISQUALIFIED else EntryStatus.REPLACED
    entry.player, entry.status, entry.checked_in_at = act.other, EntryStatus.ENTERED, act.made_at
    if tournament.started_at:
        seeding.freeze_ratings(tournament, [entry], act.made_at)
    entry.save()
    tournament.entries.create(player=act.player, status=left_as, entered_at=entry.entered_at)
    rounds.after_change(tournament, act.made_at)
