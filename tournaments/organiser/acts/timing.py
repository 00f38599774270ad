"""Forms that give, stop and take back time, or take back points."""

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from foundation.text.wording import duration
from tournaments.actions import acts
from tournaments.actions.acts.timing import LONGEST_EXTENSION
from tournaments.log import Intent
from tournaments.models import ActKind, RoundStatus, Table
from tournaments.organiser.acts.base import ActForm
from tournaments.organiser.fields import DurationField, reason_field
from tournaments.pages.wording import table_name


class Extend(ActForm):
    title = _("Extend the round")
    explanation = _("The round and the latest end move by this much, and the entrants are told. You can take it back.")
    button, done = _("Extend"), _("The round is extended.")
    seconds = DurationField(1, LONGEST_EXTENSION, label=_("Extend by"))
    reason = reason_field()

    def prepare(self) -> None:
        if self.tournament.rounds.filter(status=RoundStatus.RUNNING, ends_at=None).exists():
            self.fields["seconds"].help_text = gettext("This round has no limit, so the running turns get the time.")
        self.initial = {"seconds": max(600, self.tournament.per_turn)}

    def perform(self, intent: Intent) -> object:
        return acts.extend(self.tournament, intent, self.cleaned_data["seconds"])


class _OnClocks(ActForm):
    match = forms.CharField(widget=forms.HiddenInput, max_length=40, required=False)

    def subject(self) -> str:
        match_id = str(self["match"].value() or "")
        if not match_id.isalnum():
            return gettext("Every table")
        if table := Table.objects.filter(round__tournament=self.tournament, fixtures=match_id).first():
            return table_name(self.tournament.stage_settings[table.round.stage], table.slot, table.number)
        return ""


class Pause(_OnClocks):
    title = _("Pause the clocks")
    explanation = _("Players may still move. The round's limit still holds, so extend it too if the pause may be long.")
    button, done = _("Pause"), _("The clocks are paused.")
    reason = reason_field()

    def perform(self, intent: Intent) -> object:
        return acts.pause(self.tournament, intent, self.cleaned_data["match"])


class Resume(_OnClocks):
    title = _("Resume the clocks")
    explanation = _("Each clock goes on from where it stopped.")
    button, done = _("Resume"), _("The clocks are running again.")
    reason = reason_field(required=False)

    def perform(self, intent: Intent) -> object:
        return acts.resume(self.tournament, intent, self.cleaned_data["match"])


class Undo(ActForm):
    title = button = _("Take it back")
    explanation = _("This works until players have used the extra time, or a later stage rests on the points.")
    done, returns_to = _("It is taken back."), "log"
    act = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**31)
    reason = reason_field()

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

    def perform(self, intent: Intent) -> object:
        return acts.undo(self.tournament, intent, self.cleaned_data["act"])
