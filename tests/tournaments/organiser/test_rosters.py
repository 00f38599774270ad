import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.harness.events import scheduled
from tests.harness.play import person
from tests.tournaments.organiser.browsing import manage
from tournaments.organiser import roster

pytestmark = pytest.mark.django_db

SHEET = "ชื่อ;อีเมล;หมายเหตุ\r\n Ana ;;x\r\nana;;\r\n;;\r\nสมชาย;somchai@example.org;\r\nNobody;;\r\n".encode("cp874")


def upload(content=SHEET):
    return SimpleUploadedFile("roster.csv", content)


def test_a_file_is_previewed_with_problems_by_line_and_imported_once():
    tournament, _ana = scheduled(), person("Ana")

    preview = manage(tournament, "roster").press("Preview", file=upload())
    assert "Line 3: “ana” is already on line 2" in preview.text
    assert "Line 6: “Nobody” has no account here" in preview.text
    assert (tournament.entries.count(), tournament.invitations.count()) == (0, 0)
    for _ in range(2):
        preview.press("Import 2 players")

    assert (tournament.entries.get().status, tournament.invitations.get().name) == ("invited", "สมชาย")
    assert "nobody new" in manage(tournament, "roster").press("Preview", file=upload()).text


def test_pasted_lines_stay_in_the_box_to_be_mended():
    tournament = scheduled()

    preview = manage(tournament, "roster").press("Preview", lines='\n"Bo" <bo@example.org>\ncy@example')
    assert "Line 3:" in preview.text
    assert preview.values("Preview")["lines"].endswith("cy@example")
    preview.press("Import 1 player")

    assert tournament.invitations.get().email == "bo@example.org"


def test_a_file_too_large_to_carry_through_the_preview_is_chosen_again(monkeypatch):
    monkeypatch.setattr(roster, "MOST_CARRIED", 10)
    tournament = scheduled()

    preview = manage(tournament, "roster").press("Preview", file=upload())
    preview.press("Import 1 player", file=upload())

    assert "choose it once more" in preview.text
    assert tournament.invitations.count() == 1


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (dict, "Choose a file, or paste some lines."),
        (lambda: {"file": upload(), "lines": "ana"}, "not both"),
        (lambda: {"file": upload(b"a\n" * 3_000_000)}, "larger than 5 MB"),
        (lambda: {"file": upload(b"")}, "empty"),
        (lambda: {"carried": "cut off"}, "did not arrive whole"),
    ],
)
def test_a_roster_that_cannot_be_read_is_refused_with_its_cause(sent, cause):
    page = manage(scheduled(), "roster").press("Preview", sent())

    assert page.status in (413, 422)
    assert cause in page.text
