import pytest
from django.urls import reverse
from django.utils import timezone

from accounts.lifecycle.closing import close_account
from ratings.models import Change
from tests.harness.events import direct, intent, open_matches, running, told
from tests.harness.play import Api, bot, person, settle, staff
from tests.tournaments.in_person.nights import one_table, report
from tests.tournaments.pages.reading import at, browser_of, read, send
from tournaments import notice_sentences
from tournaments.actions.entering import entries

pytestmark = pytest.mark.django_db

CHIPS, OTHER_CHIPS = [180, -60, -60, -60], [-60, 180, -60, -60]


@pytest.mark.slow
@pytest.mark.both_databases
def test_a_report_stands_when_a_second_seat_agrees_and_repeats_change_nothing():
    tournament, match, (ann, ben, cat, _) = one_table()

    alone = [report(ann, match, scores=CHIPS).json() for _ in range(2)]
    agreed = [report(player, match, scores=CHIPS).json() for player in (ben, ben, ann, cat)]
    settle()

    assert [(reply["status"], len(reply["reports"])) for reply in alone] == [("playing", 1)] * 2
    assert [reply["result"]["ranks"] for reply in agreed] == [[1, 2, 2, 2]] * 4
    assert Change.objects.count() == 4
    assert Api().get(f"tournaments/{tournament.pk}/").json()["status"] == "finished"


def test_an_owner_and_their_bot_are_not_a_second_seat():
    owner = person()
    _, match, _ = one_table([owner, own_bot := bot(owner=owner), person(), person()])

    assert [report(player, match, scores=CHIPS).json()["status"] for player in (owner, own_bot)] == ["playing"] * 2


def test_a_disagreement_goes_to_the_organiser_whose_word_stands_at_once():
    tournament, match, (ann, ben, cat, _) = one_table()
    report(ann, match, scores=CHIPS)

    assert report(ben, match, scores=OTHER_CHIPS).json()["disputed"]
    assert told(notice_sentences.REPORTS_DIFFER) == [tournament.organiser]
    assert Api(tournament.organiser).get(f"tournaments/{tournament.pk}/holdups/").json()["matches"][0]["flags"] == [
        "disputed"
    ]

    assert report(tournament.organiser, match, scores=OTHER_CHIPS).json()["result"]["ranks"] == [2, 1, 2, 2]
    assert report(ann, match, scores=CHIPS).status_code == 200  # her phone tries again
    assert report(cat, match, scores=CHIPS).json()["code"] == "match_over"
    assert tournament.acts.get(kind="report").details["own_table"] is False


@pytest.mark.parametrize(
    ("game", "result", "cause"),
    [
        ("kaeng", {"scores": [180, -60, -60, 0]}, "add up to 60"),
        ("kaeng", {"scores": CHIPS, "ranks": [2, 1, 3, 3]}, "a higher score goes ahead"),
        ("kaeng", {"scores": CHIPS, "ranks": [1, 2, 3, 4]}, "equal scores share a place"),
        ("pets", {"scores": [1, 0, 0, -1]}, "below zero"),
        ("pets", {"ranks": [1, 2, 3]}, "each of the 4 seats"),
        ("pets", {}, "each of the 4 seats"),
    ],
)
def test_a_result_that_the_game_cannot_have_is_refused(game, result, cause):
    tournament, match, _ = one_table(game=game)

    reply = report(tournament.organiser, match, **result)

    assert (reply.status_code, cause in reply.json()["detail"], match.reports.count()) == (422, True, 0)


def test_wriggle_may_split_equal_scores():
    tournament, match, _ = one_table(game="wriggle")

    assert report(tournament.organiser, match, scores=[9, 9, 3, 0], ranks=[2, 1, 3, 4]).json()["status"] == "finished"


def test_a_match_on_the_site_takes_no_report():
    tournament = running()

    assert report(tournament.organiser, open_matches(tournament)[0], ranks=[1, 2]).json()["code"] == "hosted"


@pytest.mark.slow
def test_a_managers_word_at_their_own_table_is_logged_as_such_and_disputed_to_staff():
    organiser, rival, admin = person(is_organiser=True), person(), staff()
    tournament, match, _ = one_table([organiser, rival, person(), person()], organiser=organiser)
    report(organiser, match, scores=CHIPS)
    direct(tournament)

    for _ in range(2):
        assert Api(rival).post(f"matches/{match.pk}/dispute/", {"reason": "I won"}).json()["disputed"]

    assert "a manager who played at this table" in read(at(tournament, "log"))
    assert told(notice_sentences.DISPUTED) == [admin]
    assert "A player disputes a result." in read("/organise/", admin)
    assert Api(organiser).post(f"matches/{match.pk}/uphold/", {}).json()["code"] == "own_table"
    assert "I won" not in read(f"/matches/{match.pk}/report/")

    Api(admin).post(f"matches/{match.pk}/ruling/", {"ranks": [2, 1, 3, 3], "reason": "The slip says so"})
    assert "Your dispute has been decided." in read(f"/matches/{match.pk}/report/", rival)


@pytest.mark.slow
def test_the_organiser_can_let_a_disputed_result_stand():
    tournament, match, (ann, *_) = one_table()
    sheet = f"/matches/{match.pk}/report/"
    report(tournament.organiser, match, scores=CHIPS)

    assert "gone to the organiser" in send(ann, sheet, intent="dispute", reason="Too few chips")
    assert "Too few chips" in read(f"/organise/{tournament.pk}/", tournament.organiser)
    assert "is disputed" not in send(tournament.organiser, sheet, intent="uphold")
    assert told(notice_sentences.UPHELD) == [ann]


@pytest.mark.slow
def test_mistyped_scores_are_corrected_with_the_usual_preview():
    tournament, match, (_, ben, *_) = one_table()
    report(tournament.organiser, match, scores=CHIPS)
    settle()
    manager, path = Api(tournament.organiser), f"matches/{match.pk}/ruling/"
    ruling = {"ranks": [2, 1, 2, 2], "scores": OTHER_CHIPS, "reason": "Wrong row"}

    preview = manager.post(f"{path}?dry_run=1", ruling).json()
    assert manager.post(path, ruling | {"scores": [1, 2, 1, 1]}).json()["code"] == "invalid_scores"
    corrected = manager.post(path, ruling).json()

    assert (preview["result"]["scores"], corrected["result"]["scores"]) == (CHIPS, OTHER_CHIPS)
    assert preview["effects"]["standings"] == corrected["effects"]["standings"] != []
    assert tournament.entries.get(player=ben).place == 1


def test_the_form_names_what_is_missing_and_keeps_what_was_typed(client):
    _, match, (ann, *_) = one_table()
    client.force_login(ann)

    reply = client.post(f"/matches/{match.pk}/report/", {"score0": "1234", "score1": "-60"})

    assert (reply.status_code, "every player a score" in reply.text, 'value="1234"' in reply.text) == (422, True, True)


def test_whoever_leaves_comes_last_and_the_last_one_left_wins():
    tournament, match, (ann, *_) = one_table()
    entries.withdraw(tournament, intent(ann))

    assert report(ann, match, scores=CHIPS).status_code == 403
    assert report(tournament.organiser, match, scores=CHIPS).json()["result"]["ranks"] == [4, 1, 1, 1]

    tournament, match, (leaver, _) = one_table(2)
    entries.withdraw(tournament, intent(leaver))
    state = Api().get(f"matches/{match.pk}/").json()
    assert (state["ending"], state["result"]["ranks"]) == ("last_seat", [2, 1])


@pytest.mark.slow
def test_a_rated_result_is_marked_as_played_in_person_and_no_page_offers_a_replay(client):
    tournament, match, (ann, *_) = one_table()
    report(tournament.organiser, match, scores=CHIPS)
    settle()
    client.force_login(ann)
    paths = [match.get_absolute_url(), f"/matches/{match.pk}/report/", "/turns/finished/", f"/players/{ann}/"]

    assert read(paths[-1]).count("In person") == 2  # the rating's change, and the match
    assert [path for path in paths if "replay" in client.get(path).text.lower()] == []
    assert "real cards" in client.get(f"/matches/{match.pk}/replay/", follow=True).text


def test_a_disagreement_goes_to_staff_once_the_organiser_has_left():
    tournament, match, (ann, ben, *_) = one_table()
    admin = staff()
    close_account(tournament.organiser, timezone.now())

    report(ann, match, scores=CHIPS)
    report(ben, match, scores=OTHER_CHIPS)

    assert told(notice_sentences.REPORTS_DIFFER) == [admin]


@pytest.mark.parametrize(("result", "shown"), [({"ranks": [1, 2, 3, 4]}, False), ({"scores": [60, 0, 0, -60]}, True)])
def test_scores_are_shown_only_if_they_were_given(result, shown):
    tournament, match, _ = one_table()
    report(tournament.organiser, match, **result)
    browser = browser_of(tournament.organiser)

    assert ('<td class="number">0</td>' in browser.get(match.get_absolute_url()).text) == shown
    assert ('<span class="result">0</span>' in browser.get(at(tournament, "rounds"), follow=True).text) == shown
    assert ("with a score of 0" in browser.get(reverse("organiser:ruling", args=[match.pk])).text) == shown
