from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test.client import MULTIPART_CONTENT
from django.urls import reverse
from django.utils import timezone

from accounts import guests
from accounts.lifecycle.closing import close_account
from accounts.models import Admission, GuestName, User
from ratings.models import Rating
from tests.harness.events import intent, open_matches, refused, scheduled, swiss
from tests.harness.play import Api, person, settle, staff
from tests.tournaments.in_person.nights import coming, enter_results, night
from tests.tournaments.pages.reading import at, browser_of, read, send, words_of
from tournaments.actions import guest_history
from tournaments.actions.entering import entries, rosters

pytestmark = pytest.mark.django_db


@pytest.fixture
def organiser():
    return person(is_organiser=True)


def enter(tournament, by=None, **body):
    return Api(by or tournament.organiser).post(f"tournaments/{tournament.pk}/entries/", body)


def played(organiser, *names, **settings):
    tournament = night(organiser=organiser, guests=names, **settings)
    enter_results(tournament)
    settle()
    return tournament


def claim_link(guest):
    return f"/claim/{guests.claim_code_of(guest)}/"


def ratings():
    return {row.player.user: (row.matches, row.board) for row in Rating.objects.all()}


@pytest.mark.both_databases
def test_a_guest_is_found_again_by_their_own_organiser_only(organiser):
    first, second, elsewhere = coming(organiser=organiser, admits="people"), coming(organiser=organiser), coming()

    replies = [
        enter(first, guest="Bà Lan"),
        enter(first, guest=" bà  LAN\u200b"),
        enter(second, staff(), guest="Bà Lan"),
    ]
    name = replies[0].json()["player"]

    assert [(one.status_code, one.json()["player"]) for one in replies] == [(201, name), (200, name), (201, name)]
    assert enter(elsewhere, guest="Bà Lan").json()["player"] != name
    assert enter(elsewhere, player=name).status_code == 422
    assert "Bà Lan (guest)" in read(at(first, "entrants") + "?q=bà lan")
    assert "Bot" not in read(at(first, "entrants")).replace("Bots", "")
    assert Api(organiser).delete(f"tournaments/{first.pk}/entries/{name}/").status_code == 204


@pytest.mark.parametrize("name", ["", "--", "a/b", "<b>", "x" * 51, "house:easy"])
def test_a_name_that_cannot_be_a_guests_is_refused(name):
    assert enter(coming(), guest=name).json()["code"] == "invalid_name"


def test_a_guest_can_neither_sign_in_nor_be_seated_online(organiser, client):
    guest, admin = guests.find_or_add(organiser, "Lan"), staff()
    online = scheduled(organiser=organiser)

    assert not guest.has_usable_password()
    assert "No player's name contains" in read(reverse("find_players") + "?q=lan", admin)
    assert Api(guest).get("me/").status_code == 401
    with pytest.raises(CommandError, match="a guest"):
        call_command("token", guest.username, stdout=StringIO())
    assert Api(admin).post("matches/", {"game": "pets", "seats": [admin.username, guest.username]}).status_code == 422
    assert [enter(online, admin, **body).status_code for body in ({"guest": "Lan"}, {"player": guest.username})] == [
        422
    ] * 2
    assert rosters.preview(online, admin, guest.username).players[0].outcome == "refused"
    assert enter(coming(), person(), guest="Lan").status_code == 403


def test_pasted_names_are_members_guests_or_a_choice(organiser):
    person("ann"), person("Lan"), person("Tom"), guests.find_or_add(organiser, "Lan")
    tournament = coming(organiser=organiser)
    roster = {"file": "1. ann\n2. Lan\n3. Tom\n4. สมชาย ใจดี\n5. a/b", "as_guest": "Tom"}

    def send_roster():
        reply = Api(organiser).post(f"tournaments/{tournament.pk}/roster/", roster, MULTIPART_CONTENT)
        return [(row["outcome"], row["guest"], row["candidate"]) for row in reply.json()["players"]]

    assert send_roster() == [
        ("invited", None, "ann"),
        ("entered", "known", "Lan"),
        ("entered", "new", "Tom"),
        ("entered", "new", None),
        ("refused", None, None),
    ]
    assert [outcome for outcome, *_ in send_roster()] == ["already"] * 4 + ["refused"]
    assert guests.guests_of(organiser).count() == 3


@pytest.mark.slow
@pytest.mark.both_databases
def test_a_claim_moves_results_places_and_rating_to_the_account(organiser):
    tournament, account = played(organiser, "Lan", "Tom"), person("lan")
    guest, tom = guests.find(organiser, "Lan"), guests.find(organiser, "Tom")
    link, rating = claim_link(guest), Rating.objects.get(player__user=guest).rating
    assert ratings() == {guest: (1, "people"), tom: (1, "people")}

    assert ["The results are yours" in send(account, link) for _ in range(2)] == [True, True]
    settle()

    assert ratings() == {account: (1, "people"), tom: (1, "people")}
    assert Rating.objects.get(player__user=account).rating == rating
    for tab in ("rounds", "standings", "log"):
        assert ("lan" in read(at(tournament, tab)).split(), "closed-" in read(at(tournament, tab))) == (True, False)
    assert "already been used" in send(person(), link)
    again = enter(coming(organiser=organiser), guest="Lan").json()
    assert (again["player"], again["status"]) == ("lan", "invited")

    close_account(account, timezone.now())
    assert guests.find(organiser, "Lan") is None


def test_a_claim_in_mid_round_hands_over_the_seat_and_replaces_an_invitation(organiser):
    account = person()
    tournament = coming(organiser=organiser, guests=["Lan", "Tom"])
    entries.enter(tournament, intent(organiser), account.username)
    Api(organiser).post(f"tournaments/{tournament.pk}/start/", {})
    link = claim_link(guests.find(organiser, "Lan"))

    assert "only staff may do it" in send(organiser, link)
    send(account, link)

    assert tournament.entries.get(player=account).status == "entered"
    assert (
        browser_of(account).get(at(tournament, "my_table")).url == f"/matches/{open_matches(tournament)[0].pk}/report/"
    )


def test_a_replaced_link_no_longer_works(organiser, client):
    guest = guests.find_or_add(organiser, "Lan")
    old = claim_link(guest)

    send(organiser, f"/organise/guests/{guest.pk}/", intent="renew")

    assert [client.get(link).status_code for link in (old, claim_link(guest))] == [404, 200]


@pytest.mark.slow
def test_two_guests_are_merged_unless_both_took_part_in_one_event(organiser):
    played(organiser, "Lan", "Tom"), played(organiser, "Bà Lan", "Tom")
    night(swiss(2, 1), organiser=organiser, guests=["Lan", "A", "B", "C"])
    both_entered = coming(organiser=organiser, guests=["Lan", "Bà Lan"])
    lan, ba_lan, tom = (guests.find(organiser, name) for name in ("Lan", "Bà Lan", "Tom"))
    for other in [tom, *(guests.find(organiser, name) for name in "ABC")]:
        with refused("both_played"):
            guest_history.merge(lan, other, organiser, timezone.now())

    browser = browser_of(organiser)
    form = {"intent": "merge", "heir": ba_lan.username, "csrfmiddlewaretoken": "one showing"}
    replies = [browser.post(f"/organise/guests/{lan.pk}/", form, follow=True) for _ in range(2)]
    settle()

    assert ["Bà Lan (guest)" in words_of(reply) for reply in replies] == [True, True]
    assert ratings() == {ba_lan: (2, "people"), tom: (2, "people")}
    assert (guests.find(organiser, "Lan"), both_entered.entries.get().player) == (ba_lan, ba_lan)


def test_a_guest_is_renamed_but_not_to_anothers_name(organiser):
    guest, _ = guests.find_or_add(organiser, "Lna"), guests.find_or_add(organiser, "Tom")
    page = f"/organise/guests/{guest.pk}/"

    assert "merge them" in send(organiser, page, intent="rename", name="tom")
    assert "Lan (guest)" in send(organiser, page, intent="rename", name="Lan")
    assert [guests.find(organiser, name) for name in ("Lan", "Lna")] == [guest, None]


@pytest.mark.slow
def test_a_removed_guest_leaves_no_name_and_forfeits_their_seat(organiser):
    finished, going = played(organiser, "Lan", "Tom"), night(organiser=organiser, guests=["Lan", "Tom"])
    guest = guests.find(organiser, "Lan")

    send(organiser, f"/organise/guests/{guest.pk}/", intent="remove")
    settle()

    assert not User.objects.filter(folded_name__startswith="lan").exists()
    assert not GuestName.objects.filter(folded_name="lan").exists()
    assert (finished.entries.get(player=guest).place is not None, going.entries.get(player=guest).place) == (True, 2)
    assert ratings()[guest][1] == "unlisted"


@pytest.mark.slow
def test_a_closed_organisers_guests_can_still_claim_and_staff_manage_them(organiser):
    played(organiser, "Lan", "Tom")
    lan, tom = guests.find(organiser, "Lan"), guests.find(organiser, "Tom")
    assert "Your guests keep" in read(reverse("accounts:close"), organiser)
    assert "Your guests" not in read(reverse("accounts:close"), person())

    close_account(organiser, timezone.now())

    assert "The results are yours" in send(person(), claim_link(lan))
    assert "The guest is removed" in send(staff(), f"/organise/guests/{tom.pk}/", intent="remove")


@pytest.mark.slow
def test_while_sign_up_is_closed_a_claim_link_says_how_to_get_an_account(organiser):
    guest, tournament = guests.find_or_add(organiser, "Lan"), coming(organiser=organiser)
    link, page = claim_link(guest), f"/organise/guests/{guest.pk}/"
    assert "Sign-up is closed" not in read(link) + read(page, organiser)

    Admission.objects.create(sign_up_open=False)

    assert "ask the organiser to invite you" in read(link)
    assert "paste their email address" in read(page, organiser)
    Api(organiser).post(f"tournaments/{tournament.pk}/roster/", {"file": "lan@example.com"}, MULTIPART_CONTENT)
    visitor = browser_of()
    visitor.get(at(tournament), {"invitation": tournament.invitations.get().code})
    assert "Sign-up is closed" not in words_of(visitor.get(link))


def test_guests_are_kept_apart_by_the_names_that_the_organiser_typed(organiser):
    tournament = coming(organiser=organiser, guests=["Bà Lan", "Tom", "Som"])
    page = reverse("organiser:act", args=[tournament.pk, "keep-apart"])

    assert "named twice" in send(organiser, page, players="Tom\ntom", team="Family")
    send(organiser, page, players="bà lan\nTom", team="Family")

    assert list(tournament.entries.order_by("pk").values_list("team", flat=True)) == ["Family", "Family", ""]


def test_a_guest_with_a_comma_in_their_name_is_reseeded(organiser):
    tournament = coming(organiser=organiser, guests=["Tom", "Nguyễn, Lan"])
    lan = guests.find(organiser, "Nguyễn, Lan")

    page = reverse("organiser:act", args=[tournament.pk, "reseed"])
    send(organiser, page, order=f"{lan.username}\r\nTom", reason="Last year's places")

    assert tournament.entries.get(seed=1).player == lan
