"""The forms that upload a results file and say how to read it. Organisers and staff share them."""

from datetime import date
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from foundation.spreadsheets import Question, Unreadable
from games.boards import presenter_of
from games.catalogue import OFFERINGS
from ratings.files import UPLOAD_LIMITS, AmbiguousDates, UnclearColumns, WhichGame, read_results
from ratings.files.layout import MOST_SEATS
from ratings.files.reading import ColumnUse
from ratings.import_export import uploads
from ratings.models import Import

ROLE_LABELS = {
    "ignore": _("Not used"),
    "match": _("Match or table"),
    "round": _("Round"),
    "played_at": _("Date or time"),
    "game": _("Name of the game"),
    "player": _("Player"),
    "surname": _("Surname"),
    "player_id": _("Member number"),
    "rank": _("Place"),
    "score": _("Score"),
    "result": _("Result, such as 3-1 or W"),
    "winner": _("Winner"),
    "loser": _("Loser"),
    "relative_length": _("Relative length"),
}


class UploadForm(forms.Form):
    game = forms.ChoiceField(label=_("Game"), choices=lambda: [(game, presenter_of(game).name) for game in OFFERINGS])
    file = forms.FileField(label=_("Results file"), allow_empty_file=True)

    def clean_file(self) -> tuple[str, bytes]:
        file: UploadedFile = self.cleaned_data["file"]
        try:
            UPLOAD_LIMITS.check_size(file.size or 0)
            read_results(contents := file.read())
        except Question:
            pass  # the next page asks
        except Unreadable as error:
            raise forms.ValidationError(error.phrase.worded(gettext)) from None
        return file.name or "", contents


class ReadingForm(forms.Form):
    """The reader's question, if it has one, and a role for each column."""

    date_order = forms.ChoiceField(label=_("Which date is it?"), widget=forms.RadioSelect, required=False)
    game = forms.ChoiceField(label=_("Game in the file"), required=False)
    played_on = forms.DateField(
        label=_("Day for all the matches"),
        help_text=_("Give the same day whenever you import this file, or its matches will count twice."),
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        required=False,
    )
    lowest_wins = forms.BooleanField(label=_("The lowest score wins"), required=False)

    def __init__(self, data: Any, source: Import, reading: uploads.Reading) -> None:
        answers, question = reading.answers, reading.question
        super().__init__(data, initial={"lowest_wins": answers.lowest_wins, "played_on": answers.played_on})
        self.source, self.question = source, question
        self.columns = reading.file.columns if reading.file else []
        if isinstance(question, AmbiguousDates):
            self._offer("date_order", [(order, _in_words(day)) for order, day in question.choices.items()])
        else:
            del self.fields["date_order"]
        if isinstance(question, WhichGame):
            self._offer("game", [("", "—"), *((title, title) for title in question.games)])
        else:
            del self.fields["game"]
        if reading.file is None or reading.file.has_dates or isinstance(question, UnclearColumns):
            del self.fields["played_on"]
        if not self.columns:
            del self.fields["lowest_wins"]
        choices = _role_choices(self.columns)
        for index, column in enumerate(self.columns):
            field = forms.ChoiceField(label=column.heading, choices=choices, initial=column.role, required=False)
            self.fields[f"role-{index}"] = field

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices

    @property
    def asked(self) -> str:
        return self.question.phrase.worded(gettext) if self.question else ""

    @property
    def question_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("date_order", "game", "played_on") if name in self.fields]

    @property
    def column_rows(self) -> list[tuple[forms.BoundField, list[str]]]:
        return [(self[f"role-{index}"], column.examples) for index, column in enumerate(self.columns)]

    def clean_played_on(self) -> date | None:
        day: date | None = self.cleaned_data["played_on"]
        if day and not date(1500, 1, 1) <= day <= timezone.localdate():
            raise forms.ValidationError(gettext("Give a day in the past."))
        return day

    def save(self) -> None:
        given, answers = self.cleaned_data, dict(self.source.answers)
        shown = [column.role for column in self.columns]
        roles = [given[f"role-{index}"] or role for index, role in enumerate(shown)]
        if roles != shown or isinstance(self.question, UnclearColumns):
            answers["roles"] = roles
        if given.get("game"):
            answers["game"] = given["game"]
        if given.get("played_on"):
            answers["played_on"] = given["played_on"].isoformat()
        answers["lowest_wins"] = given.get("lowest_wins", False)
        uploads.save_answers(self.source, given.get("date_order") or self.source.date_order, answers)


def take_answers(request: HttpRequest, source: Import, reading: uploads.Reading) -> ReadingForm | None:
    """Save the answers that the request brings, and give None. If it brings none, or faulty ones, give the form."""
    if "forget_answers" in request.POST:
        uploads.save_answers(source, "", {})
        return None
    is_answer = "answer" in request.POST or "date_order" in request.POST
    form = ReadingForm(request.POST if is_answer else None, source, reading)
    if not form.is_valid():
        return form
    form.save()
    return None


def _in_words(day: date) -> str:
    return date_format(day, "j F Y")


def _role_choices(columns: list[ColumnUse]) -> list[tuple[str, Any]]:
    places = set(range(1, min(len(columns), MOST_SEATS) + 1))
    places |= {int(column.role) for column in columns if column.role.isdigit()}
    label = gettext("Player in place %(place)s")
    return [*ROLE_LABELS.items(), *((str(place), label % {"place": place}) for place in sorted(places))]
