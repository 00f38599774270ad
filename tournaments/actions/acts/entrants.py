"""Acts on who plays and where they stand."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts import guests, names
from foundation.db import sql
from foundation.refusals import Refusal
from tournaments import notice_sentences, notices
from tournaments.actions.acts.definition import Wording, organiser_act
from tournaments.actions.entering import entries
from tournaments.director import forfeits, places, rounds
from tournaments.log import Intent
from tournaments.models import HOLDING, Act, ActKind, Adjustment, Entry, EntryStatus, Status, Tournament
from tournaments.policy import access
from tournaments.queries import open_matches, standings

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
    top = _entered(tournament, players)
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
    changed = Entry.objects.filter(pk__in=_entered(tournament, players)).exclude(team=name).update(team=name)
    if changed:
        act.details = {"team": name, "players": changed}
        rounds.after_change(tournament, intent.now)
    return bool(changed)


@organiser_act(
    kind=ActKind.DISQUALIFY,
    summary="Disqualify a player",
    body_name="OnPlayer",
    needs_reason=True,
    is_grave=True,
    entry_statuses=(*HOLDING, EntryStatus.WITHDRAWN, EntryStatus.REPLACED),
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
    if entry.status == EntryStatus.DISQUALIFIED:
        return False
    was_replaced = entry.status == EntryStatus.REPLACED
    if was_replaced and not open_matches.open_fixtures(tournament).filter(match__seats__player=entry.player).exists():
        detail = _("%(name)s was replaced, and has neither a place nor an open match to lose.")
        raise Refusal(409, "replaced", detail % {"name": entry.player.username})
    if tournament.status == Status.CANCELLED:
        access.check_not_over(tournament)
    forfeits.check_not_at_table_with(tournament, intent.by, entry.player)
    act.player = entry.player
    if was_replaced:  # they still sit at this round's table
        forfeits.forfeit_seats(tournament, [entry.player], intent.now)
    places.take_away(tournament, entry, EntryStatus.DISQUALIFIED, intent.now)
    notices.from_organiser(
        tournament, act.pk, notice_sentences.DISQUALIFIED, [entry.player_id], intent.now, reason=act.reason
    )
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
    if entry.pk not in {row.player for row in standings.standings_of(tournament, stage)}:
        detail = _("%(name)s is not in the current stage.") % {"name": entry.player.username}
        raise Refusal(409, "not_in_stage", detail)
    access.check_impartial(intent.by, [entry.player])
    act.player, act.details = entry.player, {"stage": stage + 1, "points": round(points, 3)}
    Adjustment.objects.create(act=act, entry=entry, stage=stage, points=round(points, 3))
    rounds.after_change(tournament, intent.now)
    return True


def stage_for_points(tournament: Tournament) -> int:
    """The stage whose points can be adjusted: the current one, since later stages rest on earlier standings."""
    if tournament.status not in (Status.RUNNING, Status.FINISHED):
        raise Refusal(409, "not_running", _("This tournament is not running."))
    latest = tournament.rounds.latest_started()
    stage = latest.stage if latest else 0
    if tournament.stage_settings[stage].is_bracket:
        raise Refusal(409, "no_points", _("Points decide nothing in a bracket. Rule on a match instead."))
    return stage


def _entered(tournament: Tournament, players: Sequence[str]) -> list[int]:
    """Their entries' ids. A guest may be named as the organiser knows them, unless an account in it has that name."""
    by_name = dict(tournament.entries.entered().values_list("player__folded_name", "pk"))
    known = guests.known_to(tournament.organiser, players) if tournament.in_person else {}
    found = {}
    for name in players:
        entry_id = by_name.get(names.fold(name))
        if entry_id is None and (guest := known.get(guests.key_of(name))):
            entry_id = by_name.get(guest.folded_name)
        if entry_id is None or entry_id in found:
            detail = _("“%(name)s” is not entered, or is named twice.") % {"name": name[:40]}
            raise Refusal(422, "not_entered", detail)
        found[entry_id] = name
    return list(found)
