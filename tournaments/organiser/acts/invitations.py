"""Forms for the acts on emailed invitations. Their links name one by its id, to keep addresses out of access logs."""

from django import forms
from django.utils.translation import gettext_lazy as _

from tournaments.organiser.acts.declared import DeclaredForm


class OnInvitation(DeclaredForm):
    returns_to = "entrants"
    email = forms.CharField(widget=forms.HiddenInput, max_length=254)

    def prepare(self) -> None:
        wanted = str(self.initial.get("invitation", ""))
        if wanted.isdecimal() and len(wanted) < 18:
            address = self.tournament.invitations.filter(pk=int(wanted)).values_list("email", flat=True).first()
            self.initial = {"email": address, "new_email": address}

    def subject(self) -> str:
        return self["email"].value() or ""


class Correct(OnInvitation):
    new_email = forms.CharField(label=_("Send it to"), max_length=254, widget=forms.EmailInput)
