"""An organiser uploads a club's file and says how to read it. Only staff put it into the ledger."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from accounts.lifecycle.closing import close_account
from ratings.import_export import uploads
from ratings.models import Import, Result
from tests.harness.play import person, staff

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

UPLOADS = "/ratings/uploads/"
DUELS = "Date,Winner,Loser\n2025-03-04,Eve,Fah\n"
UNCLEAR = "Abend,Wir,Sie,Unsere,Ihre\n2025-03-04,Eve,<Fah>,3,9\n"
ROLES = {"role-1": "player", "role-2": "player", "role-3": "score", "role-4": "score"}


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def organiser(name):
    user = person(name)
    user.is_organiser = True
    user.save()
    return user


@pytest.fixture
def olga():
    return signed_in(organiser("olga"))


@pytest.fixture
def root():
    return signed_in(staff("root"))


def upload(client, text, at=UPLOADS, **more):
    file = SimpleUploadedFile("club.csv", text.encode())
    return client.post(at, {"game": "pets", "file": file, **more}, follow=True)


def press(page, button, **values):
    return page.client.post(page.wsgi_request.path, {button: "", **values}, follow=True)


def review(root):
    return root.get(f"/admin/ratings/import/{Import.objects.get().pk}/change/", follow=True)


@pytest.mark.slow
def test_an_organiser_says_what_the_columns_are_and_staff_approve(olga, root):
    assert UPLOADS in olga.get("/organise/").text
    page = upload(olga, UNCLEAR)
    assert "Say what each column is." in page.text
    assert "Send to staff" not in page.text

    assert "1. &lt;Fah&gt;, 2. Eve" in press(page, "answer", **ROLES).text
    assert "1. Eve, 2. &lt;Fah&gt;" in press(page, "answer", lowest_wins="on").text
    assert review(root).status_code == 404
    assert "Waiting for staff" in press(page, "send").text
    press(page, "confirm")
    assert not Result.objects.exists()
    assert "wait for your approval: 1" in root.get("/").text

    press(review(root), "confirm")

    assert Result.objects.get().ranks == [1, 2]
    assert "Imported" in olga.get(UPLOADS).text
    assert "wait for your approval" not in root.get("/").text


def test_staff_are_asked_the_same_questions_in_the_admin(root):
    page = upload(root, UNCLEAR, at="/admin/ratings/import/add/")

    assert "1. &lt;Fah&gt;, 2. Eve" in press(page, "answer", **ROLES).text


@pytest.mark.parametrize(
    ("text", "asked", "answer", "shown"),
    [
        (DUELS.replace("2025-03-04", "99-03-14"), "14 March 1999", {"date_order": "year-first"}, "14 March 1999"),
        ("Winner,Loser\nEve,Fah", "No dates were found", {"played_on": "2024-05-06"}, "6 May 2024"),
        (
            "Date,Game,Winner,Loser\n2025-03-04,Chess,Eve,Fah\n2025-03-04,Pets,Gus,Eve",
            "more than one game",
            {"game": "Pets"},
            "1. Gus, 2. Eve",
        ),
    ],
    ids=["year first", "no dates", "which game"],
)
def test_a_question_comes_before_the_preview_and_its_answer_can_be_taken_back(olga, text, asked, answer, shown):
    page = upload(olga, text)
    assert asked in page.text
    press(page, "send")
    assert Import.objects.get().sent_at is None

    answered = press(page, "answer", **answer)

    assert shown in answered.text
    assert "Send to staff" in answered.text
    assert "Send to staff" not in press(page, "forget_answers").text


def test_a_file_cannot_be_changed_once_it_is_sent_but_can_be_withdrawn(olga):
    page = upload(olga, DUELS)
    press(page, "send")

    press(page, "answer", **{"role-1": "loser", "role-2": "winner"})
    assert Import.objects.get().answers == {}

    assert [press(page, "discard").status_code for _ in range(2)] == [200, 200]
    assert not Import.objects.exists()


def test_a_declined_file_is_shown_as_that_and_cannot_be_imported(olga, root):
    press(upload(olga, DUELS), "send")
    page = review(root)

    press(page, "discard")
    press(page, "confirm")

    assert "Declined by staff" in olga.get(UPLOADS).text
    assert (bytes(Import.objects.get().contents), Result.objects.count()) == (b"", 0)


def test_a_file_is_its_organisers_alone(olga):
    path = upload(olga, DUELS).wsgi_request.path
    other = signed_in(organiser("omar"))

    other.post(path, {"discard": ""})

    assert other.get(path).status_code == 404
    assert signed_in(person("pat")).get(UPLOADS).status_code == 403
    assert Import.objects.exists()


def test_a_form_sent_twice_uploads_once_and_waiting_files_are_limited(olga, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_WAITING", 1)

    for _ in range(2):
        assert "Send to staff" in upload(olga, DUELS, csrfmiddlewaretoken="one showing").text

    assert "Discard one first" in upload(olga, DUELS).text
    assert Import.objects.count() == 1


def test_closing_an_account_removes_its_waiting_files_and_keeps_what_was_imported(root):
    user = organiser("olga")
    client = signed_in(user)
    press(upload(client, DUELS), "send")
    press(review(root), "confirm")
    upload(client, UNCLEAR)

    close_account(user, timezone.now())

    assert (Import.objects.get().uploaded_by, Result.objects.count()) == (None, 1)
