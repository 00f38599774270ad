"""Who a roster's line means, and what becomes of an invitation afterwards."""

import pytest
from allauth.account.models import EmailAddress
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT
from django.utils import timezone

from accounts.models import User
from notifications.models import QueuedNotice
from tests.harness.events import intent, refused, running, scheduled, told
from tests.harness.play import Api, bot, person
from tests.tournaments.organiser.browsing import act_on, manage
from tests.tournaments.pages.reading import at, read
from tournaments import notice_sentences
from tournaments.actions import acts
from tournaments.actions.entering import entries, roster_judge, rosters

pytestmark = pytest.mark.django_db

KIM = "kim <kim.smith@example.org>"


def statuses(tournament):
    return dict(tournament.entries.values_list("player__username", "status"))


def mailed(tournament, address="ana@example.org"):
    rosters.enter(tournament, intent(tournament.organiser), address)
    return tournament.invitations.get(email=address)


def confirmed(name, address):
    user = person(name, email=address)
    EmailAddress.objects.update_or_create(user=user, email=address, defaults={"verified": True})
    return user


def test_each_line_says_how_it_was_matched_and_a_name_does_not_outweigh_an_address():
    tournament = scheduled()
    person("kim"), person("lee"), person("squatter", email="ana@example.org"), person("benny", email="ben@example.org")
    confirmed("annie", "ana@example.org")
    lines = f"{KIM}\nlee\nAna <ana@example.org>\nben@example.org\nnew@example.org"

    report = rosters.preview(tournament, tournament.organiser, lines)

    assert [(row.matched_by, row.account, row.candidate, row.outcome) for row in report.players] == [
        ("name", None, "kim", "mailed"),
        ("name", "lee", None, "invited"),
        ("email", "annie", None, "invited"),
        ("unconfirmed_email", "benny", "benny", "invited"),
        (None, None, None, "mailed"),
    ]


@pytest.mark.parametrize(("choice", "accounts", "addresses"), [(None, 0, 1), ("email", 0, 1), ("account", 1, 0)])
def test_the_organiser_chooses_whom_a_line_means_and_a_second_import_adds_nobody(choice, accounts, addresses):
    tournament, _kim = scheduled(), person("kim")

    preview = manage(tournament, "roster").press("Preview", lines=KIM)
    assert "kim.smith@example.org Account kim, found by its name alone." in preview.text
    preview.press("Import 1 player", {"choice:kim.smith@example.org": choice} if choice else {})
    rosters.enter(tournament, intent(tournament.organiser), KIM)

    assert (tournament.entries.count(), tournament.invitations.count()) == (accounts, addresses)


def test_the_api_takes_the_same_choice():
    tournament, _kim = scheduled(), person("kim")
    form = {"file": SimpleUploadedFile("roster.txt", KIM.encode()), "use_account": "Kim.Smith@example.org"}

    Api(tournament.organiser).post(f"tournaments/{tournament.pk}/roster/", form, MULTIPART_CONTENT)

    assert statuses(tournament) == {"kim": "invited"}


def test_a_banned_accounts_address_is_not_invited_as_a_newcomer():
    tournament = scheduled()
    User.objects.filter(pk=confirmed("troll", "troll@example.org").pk).update(is_active=False)

    report = rosters.enter(tournament, intent(tournament.organiser), "troll@example.org", {"troll@example.org": False})

    assert [(row.outcome, row.detail) for row in report.players] == [
        ("refused", "The account “troll” is banned or closed.")
    ]
    assert not QueuedNotice.objects.exists()


def test_an_emailed_invitation_is_revoked_from_the_list_of_entrants():
    tournament = scheduled(invitation_only=True)
    invitation = mailed(tournament)
    assert f"revoke-invitation/?invitation={invitation.pk}" in manage(tournament, "entrants").html

    page = act_on(tournament, "revoke-invitation", invitation=invitation.pk)
    for _click in range(2):
        assert "The invitation is revoked." in page.press("Revoke").text

    with refused("invitation_only"):
        entries.enter(tournament, intent(confirmed("ana", invitation.email)), invitation=invitation.code)
    assert "link has been used or revoked" in read(f"{at(tournament)}?invitation={invitation.code}")
    assert "Invitation revoked" not in read(at(tournament, "log"))


def test_a_corrected_invitation_goes_to_the_new_address_and_the_old_link_is_dead():
    tournament = scheduled(invitation_only=True)
    old = mailed(tournament)
    page = act_on(tournament, "correct-invitation", invitation=old.pk)

    assert "is not an email address" in page.press("Send", new_email="anna@").text
    page.press("Send", new_email="Anna@example.org")

    new = tournament.invitations.get()
    assert QueuedNotice.objects.get(address="anna@example.org").path.endswith(new.code)
    with refused("invitation_only"):
        entries.enter(tournament, intent(person()), invitation=old.code)


def test_correcting_invites_the_account_that_has_the_address_and_never_someone_twice():
    tournament, _ben = scheduled(), confirmed("ben", "ben@example.org")
    mailed(tournament), mailed(tournament, "cy@example.org")

    with refused("not_invited"):
        acts.correct_invitation(tournament, intent(tournament.organiser), "ana@example.org", "cy@example.org")
    acts.correct_invitation(tournament, intent(tournament.organiser), "ana@example.org", "ben@example.org")

    assert (statuses(tournament), tournament.invitations.get().email) == ({"ben": "invited"}, "cy@example.org")


def test_resending_and_revoking_count_against_the_limit_on_mail(monkeypatch):
    monkeypatch.setattr(roster_judge, "MOST_INVITATIONS", 2)
    tournament, address = scheduled(), "ana@example.org"
    mailed(tournament)

    acts.correct_invitation(tournament, intent(tournament.organiser, key="1"), address, address)
    with refused("not_invited"):
        acts.correct_invitation(tournament, intent(tournament.organiser, key="2"), address, address)
    acts.revoke_invitation(tournament, intent(tournament.organiser), address)

    assert rosters.preview(tournament, tournament.organiser, address).players[0].outcome == "refused"


def test_someone_removed_from_an_invitation_only_event_needs_a_new_invitation():
    tournament, ana = scheduled(invitation_only=True), person("ana")
    code = mailed(tournament).code
    entries.enter(tournament, intent(ana), invitation=code)
    entries.withdraw(tournament, intent(ana))
    entries.enter(tournament, intent(ana))  # leaving by choice bars nobody
    with refused("invitation_used"):
        acts.revoke_invitation(tournament, intent(tournament.organiser), "ana@example.org")

    entries.withdraw(tournament, intent(tournament.organiser), "ana")

    assert "Enter again" not in read(at(tournament), ana)
    for link in "", code:
        with refused("invitation_only"):
            entries.enter(tournament, intent(ana), invitation=link)
    entries.enter(tournament, intent(tournament.organiser), "ana")
    assert entries.enter(tournament, intent(ana))[0].status == "entered"


def test_someone_removed_after_the_start_comes_back_with_their_seed_once_asked():
    ana = person("ana")
    tournament = running(players=[ana, person(), person(), person()], invitation_only=True)
    entries.withdraw(tournament, intent(tournament.organiser), "ana")

    with refused("invitation_only"):
        entries.enter(tournament, intent(ana))
    entries.enter(tournament, intent(tournament.organiser), "ana")
    assert (statuses(tournament)["ana"], told(notice_sentences.ASKED_BACK)) == ("withdrawn", [ana])

    entry, _is_new = entries.enter(tournament, intent(ana))
    assert (entry.status, entry.seed) == ("entered", 1)


def test_entering_a_bot_leaves_its_owner_invited_and_the_link_lets_no_more_in():
    tournament, ana = scheduled(invitation_only=True), person("ana")
    code, _bots = mailed(tournament).code, [bot(name, owner=ana) for name in ("robo", "another")]

    entries.enter(tournament, intent(ana), "robo", invitation=code)
    entries.enter(tournament, intent(ana), invitation=code)

    assert statuses(tournament) == {"robo": "entered", "ana": "entered"}
    with refused("invitation_only"):
        entries.enter(tournament, intent(ana), "another", invitation=code)


def test_a_stranger_is_offered_to_sign_up_and_enter_only_where_that_would_work():
    closed = scheduled(closes_at=timezone.now())
    private, for_bots = scheduled(invitation_only=True), scheduled(admits="bots")
    causes = {closed: "Entries have closed.", private: "is by invitation only.", for_bots: "is for bots only."}

    for tournament, cause in causes.items():
        page = read(at(tournament) + "?invitation=guessed")
        assert (cause in page, "Sign up to enter" in page) == (True, False)
    for path in at(scheduled()), f"{at(private)}?invitation={mailed(private).code}":
        assert "Sign up to enter" in read(path)
