"""Adding or dropping Swiss rounds after the start."""

from datetime import timedelta

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from foundation.refusals import Refusal
from tournaments import notices
from tournaments.actions.acts.definition import Wording, organiser_act
from tournaments.director import round_limits
from tournaments.director import rounds as director_rounds
from tournaments.formats.settings import RANGES
from tournaments.log import Intent
from tournaments.models import Act, ActKind, RoundStatus, Status, Tournament
from tournaments.policy import access
from tournaments.queries import snapshots

MOST_ROUNDS = RANGES["rounds"][1]


def changeable_stage(tournament: Tournament) -> int | None:
    """The Swiss stage that is being played, or else the next one."""
    if tournament.status != Status.RUNNING:
        return None
    latest = tournament.rounds.latest_started()
    for index, stage in enumerate(tournament.stage_settings):
        if stage.format == "swiss" and (latest is None or index >= latest.stage):
            return index
    return None


def fewest_rounds(tournament: Tournament, stage: int) -> int:
    started = tournament.rounds.filter(stage=stage, status__in=[RoundStatus.RUNNING, RoundStatus.FINISHED])
    return max(1, started.count())


@organiser_act(
    kind=ActKind.SWISS_ROUNDS,
    summary="Add or drop Swiss rounds",
    needs_reason=True,
    offered=lambda tournament: changeable_stage(tournament) is not None,
    wording=Wording(
        title=gettext_lazy("Add or drop a Swiss round"),
        explanation=gettext_lazy("A round that has started stays. The entrants are told, and any latest end moves."),
        button=gettext_lazy("Save"),
        done=gettext_lazy("The number of rounds is changed."),
        labels={"rounds": gettext_lazy("Rounds in all")},
        in_log=gettext_lazy("The number of Swiss rounds changed from %(before)s to %(rounds)s."),
    ),
)
def swiss_rounds(tournament: Tournament, intent: Intent, act: Act, rounds: int) -> bool:
    """Set how many `rounds` the Swiss stage has in all: the stage that is being played, or else the next Swiss one."""
    stage = changeable_stage(tournament)
    if stage is None:
        raise Refusal(409, "no_swiss_stage", _("No Swiss stage is being played, or is still to come."))
    settings = tournament.stage_settings[stage]
    if rounds == settings.rounds:
        return False
    least = fewest_rounds(tournament, stage)
    if not least <= rounds <= MOST_ROUNDS:
        detail = _("Give from %(least)s to %(most)s rounds. A round that has started cannot be dropped.")
        raise Refusal(422, "invalid_rounds", detail % {"least": least, "most": MOST_ROUNDS}, field="rounds")
    # Whoever leads would gain from stopping early.
    access.check_impartial(intent.by, User.objects.filter(entries__in=tournament.entries.entered()))

    before = settings.rounds or 0
    tournament.stages[stage]["rounds"] = rounds
    act.details = {"stage": stage + 1, "before": before, "rounds": rounds}
    limit = timedelta(seconds=settings.round_limit or 0)
    round_limits.follow_schedule(tournament, snapshots.load(tournament).event, limit * (rounds - before), intent.now)
    notices.rounds_changed(tournament, act.pk, rounds, intent.now)

    # A draft keeps its swaps, unless another round now comes next.
    draft = tournament.rounds.draft()
    if draft and (draft.stage > stage or (draft.stage == stage and draft.number > rounds)):
        director_rounds.redraw_draft(tournament, intent.now)
    director_rounds.advance(tournament, intent.now)
    return True
