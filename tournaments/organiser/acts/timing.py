"""Forms that give, stop and take back time, take back points, or cancel."""

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from foundation.text.wording import duration
from tournaments.actions.acts.timing import LONGEST_EXTENSION
from tournaments.models import ActKind, RoundStatus, Table
from tournaments.organiser.acts.declared import DeclaredForm
from tournaments.organiser.fields import DurationField
from tournaments.pages.wording import table_name, with_round
from tournaments.policy.situations import Fact


class Extend(DeclaredForm):
    rests_on = (Fact.PHASE, Fact.ROUND)
    seconds = DurationField(1, LONGEST_EXTENSION, label=_("Extend by"))

    def prepare(self) -> None:
        if self.tournament.rounds.filter(status=RoundStatus.RUNNING, ends_at=None).exists():
            self.fields["seconds"].help_text = gettext("This round has no limit, so the running turns get the time.")
        self.initial = {"seconds": max(600, self.tournament.per_turn)}


class OnClocks(DeclaredForm):
    def subject(self) -> str:
        match_id = str(self["match"].value() or "")
        if not match_id.isalnum():
            return gettext("Every table")
        if table := Table.objects.filter(round__tournament=self.tournament, fixtures=match_id).first():
            stage = self.tournament.stage_settings[table.round.stage]
            return with_round(stage, table.round.number, table_name(stage, table.slot, table.number))
        return ""


class Undo(DeclaredForm):
    returns_to = "log"

    def subject(self) -> str:
        try:
            act = self.tournament.acts.filter(pk=self.fields["act"].clean(self["act"].value())).first()
        except forms.ValidationError:
            return ""
        if act and act.kind == ActKind.EXTEND:
            return gettext("The extension by %(time)s") % {"time": duration(act.details["seconds"])}
        if act and act.kind == ActKind.ADJUST:
            values = {"points": f"{act.details['points']:+g}", "name": act.player}
            return gettext("The adjustment of %(points)s for %(name)s") % values
        return ""


class Cancel(DeclaredForm):
    def prepare(self) -> None:
        # Once it has started, the next of the series exists, and is the one to cancel.
        if not (self.tournament.repeat and self.tournament.is_coming) and "end_series" not in self.data:
            del self.fields["end_series"]
