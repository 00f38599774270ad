"""A results file before it is imported: uploading it, saying how to read it, and sending it to staff."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, cast

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from foundation import idempotency
from foundation.db.locks import take_lock
from foundation.refusals import Refusal
from foundation.spreadsheets import Question, Unreadable
from foundation.text.phrases import gettext_noop
from ratings.files import Answers, DateOrder, Results, ResultsFile
from ratings.import_export import imports
from ratings.models import Import

NO_DATES = gettext_noop("No dates were found. Say which column has them, or give one day for all the matches.")
MOST_WAITING = 10  # files of one organiser


@dataclass(frozen=True)
class Reading:
    """A file as it is understood so far. It has either results or a question."""

    answers: Answers
    file: ResultsFile | None
    results: Results | None = None
    question: Unreadable | None = None


def read(source: Import) -> Reading:
    answers, file = _answers_of(source), None
    try:
        file = ResultsFile(bytes(source.contents), answers)
        results = file.read()
    except Unreadable as question:
        return Reading(answers, file, question=question)
    if not results.has_dates and answers.played_on is None:
        return Reading(answers, file, question=Question("no_dates", NO_DATES))
    return Reading(answers, file, results)


def _answers_of(source: Import) -> Answers:
    played_on = source.answers.get("played_on")
    return Answers(
        date_order=cast(DateOrder, source.date_order) or None,
        columns=[(role, index) for index, role in enumerate(source.answers.get("roles", []))],
        lowest_wins=source.answers.get("lowest_wins", False),
        game=source.answers.get("game", ""),
        played_on=date.fromisoformat(played_on) if played_on else None,
    )


def save_answers(source: Import, date_order: str, answers: dict[str, Any]) -> None:
    """Nothing changes if the file was sent to staff or decided on since `source` was loaded."""
    unchanged = Import.objects.waiting().filter(pk=source.pk, sent_at=source.sent_at)
    unchanged.update(date_order=date_order, answers=answers)


def upload_as_organiser(user: User, game: str, file: tuple[str, bytes], form_key: str, now: datetime) -> Import:
    def make() -> Import:
        take_lock(f"uploads:{user.pk}")
        if uploads_of(user).filter(confirmed_at=None, declined_at=None).count() >= MOST_WAITING:
            detail = _("You already have %(limit)s files that are not imported yet. Discard one first.")
            raise Refusal(409, "too_many_uploads", detail % {"limit": MOST_WAITING})
        return imports.upload(game, *file, uploaded_by=user)

    key = idempotency.Key(["results upload", user.pk, form_key]) if form_key else None
    return idempotency.once(key, uploads_of(user), make, now)[0]


def uploads_of(user: User) -> QuerySet[Import]:
    return Import.objects.filter(uploaded_by=user).defer("contents").order_by("-pk")


def send_to_staff(source: Import, now: datetime) -> None:
    """`source` holds the answers under which its preview was made."""
    unsent = Import.objects.waiting().filter(pk=source.pk, sent_at=None)
    unsent.update(sent_at=now, date_order=source.date_order, answers=source.answers)


def decline(source: Import, now: datetime) -> None:
    """An organiser's file leaves a row, so that they can see what became of it."""
    if source.uploaded_by_id is None or source.results.exists():
        imports.discard(source)
    else:
        Import.objects.waiting().filter(pk=source.pk).update(declined_at=now, contents=b"", answers={})


@transaction.atomic
def forget_uploads(users: list[User]) -> None:
    """What was imported stays in the ledger. The other files go."""
    theirs = Import.objects.filter(uploaded_by__in=users)
    theirs.filter(confirmed_at=None, results=None).delete()
    theirs.update(uploaded_by=None)
