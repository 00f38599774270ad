from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.utils import timezone

from notifications.models import QueuedNotice
from tests.harness.events import (
    decide_round,
    direct,
    intent,
    knockout,
    open_matches,
    players_of,
    refused,
    running,
    scheduled,
    seated_at,
    swiss,
    told,
)
from tests.harness.play import bot, person, staff
from tournaments import notice_sentences
from tournaments.actions import acts
from tournaments.actions.entering import entries, roster_judge, rosters
from tournaments.director import starting

pytestmark = pytest.mark.django_db

MINUTE = timedelta(minutes=1)


def statuses(tournament):
    return {entry.player: entry.status for entry in tournament.entries.all()}


def test_entries_open_and_close_at_their_times():
    opens = timezone.now() + 10 * MINUTE
    tournament, ana = scheduled(opens_at=opens, closes_at=opens + MINUTE), person()

    with refused("registration_not_open"):
        entries.enter(tournament, intent(ana))
    with refused("registration_closed"):
        entries.enter(tournament, intent(ana, now=opens + MINUTE))
    assert entries.enter(tournament, intent(ana, now=opens))[0].status == "entered"


def test_a_freed_place_goes_to_whoever_has_waited_longest():
    ana, ben, cat, dee = players = [person() for _ in range(4)]
    tournament = scheduled(players=players, capacity=2)

    entries.withdraw(tournament, intent(ana))
    entries.enter(tournament, intent(ana))

    assert statuses(tournament) == {ana: "waiting", ben: "entered", cat: "entered", dee: "waiting"}
    assert told(notice_sentences.PROMOTED) == [cat]


def test_those_who_miss_check_in_give_way_to_those_who_wait_and_did_not():
    ana, ben, cat, dee = players = [person() for _ in range(4)]
    tournament = scheduled(players=players, capacity=2, check_in=600)
    with refused("check_in_not_open"):
        entries.check_in(tournament, intent(ana))

    for _ in range(2):
        direct(tournament, tournament.check_in_opens_at)
    for player in ana, dee:
        entries.check_in(tournament, intent(player, now=tournament.check_in_opens_at))
    direct(tournament, tournament.starts_at)

    assert (told(notice_sentences.CHECK_IN), told(notice_sentences.CHECK_IN_WAITING)) == ([ana, ben], [cat, dee])
    assert told(notice_sentences.PASSED_OVER) == [cat]
    assert statuses(tournament) == {ana: "entered", ben: "missed", cat: "waiting", dee: "entered"}
    assert set(seated_at(open_matches(tournament)[0])) == {ana, dee}


def test_an_early_start_drops_nobody_for_a_check_in_that_never_opened():
    assert len(players_of(running(players=4, check_in=600))) == 4


@pytest.mark.parametrize(
    ("settings", "make", "code"),
    [
        ({"admits": "people"}, bot, "people_only"),
        ({"admits": "bots"}, person, "bots_only"),
        ({"invitation_only": True}, person, "invitation_only"),
        ({"min_rating": 1501}, person, "rating_out_of_bounds"),
        ({"max_rating": 1499}, person, "rating_out_of_bounds"),
    ],
)
def test_a_tournament_turns_away_those_it_is_not_for(settings, make, code):
    with refused(code):
        entries.enter(scheduled(**settings), intent(make()))


def test_an_organiser_invites_and_only_staff_enter_someone_unasked():
    tournament, ana, ben = scheduled(invitation_only=True), person(), person()

    for _ in range(2):
        entries.enter(tournament, intent(tournament.organiser), ana.username)
    entries.enter(tournament, intent(staff()), ben.username)

    assert statuses(tournament) == {ana: "invited", ben: "entered"}
    assert told(notice_sentences.INVITED) == [ana]
    assert [entry.player for entry in entries.entries_of(tournament, ben)] == [ben]
    assert entries.enter(tournament, intent(ana))[0].status == "entered"


def test_a_revoked_invitation_lets_nobody_in():
    tournament, ana = scheduled(invitation_only=True), person()
    entries.enter(tournament, intent(tournament.organiser), ana.username)

    entries.withdraw(tournament, intent(tournament.organiser), ana.username)

    with refused("invitation_only"):
        entries.enter(tournament, intent(ana))


def test_an_owner_enters_their_own_bots_and_they_are_kept_apart():
    owner, tournament = person(), scheduled(swiss(2, 2))
    own = [bot(owner=owner), bot(owner=owner)]
    for player in own[0], bot(), bot(), own[1]:  # seeds 1 and 4 would meet
        entries.enter(tournament, intent(player.owner or player), player.username)
    with refused("forbidden"):
        entries.enter(tournament, intent(owner), bot().username)
    starting.start(tournament, intent(tournament.organiser))

    for _ in range(2):
        assert all(set(seated_at(match)) != set(own) for match in open_matches(tournament))
        decide_round(tournament, own + players_of(tournament))


def test_house_bots_fill_the_field_but_never_play_alone():
    filled, empty = scheduled(swiss(4), players=1, fill_to=4, fill_level="easy"), scheduled(fill_to=4)

    direct(empty, empty.starts_at)

    assert [player.house_level for player in players_of(filled)] == ["", "easy", "easy", "easy"]
    assert (empty.status, empty.entries.count()) == ("cancelled", 0)


def test_a_house_bot_asked_for_twice_with_one_key_is_entered_once():
    tournament = scheduled()

    for key in "first", "first", "second":
        entries.enter(tournament, intent(tournament.organiser, key=key), "house:normal")

    assert tournament.entries.count() == 2


def test_starting_with_too_few_is_refused_and_changes_nothing():
    tournament = scheduled(players=1)

    with refused("too_few_players"):
        starting.start(tournament, intent(tournament.organiser))

    tournament.refresh_from_db()
    assert (tournament.status, tournament.acts.count()) == ("registration", 1)


@pytest.mark.both_databases
def test_a_latecomer_is_seated_from_the_next_round_only_where_that_is_allowed():
    lenient, late = running(swiss(3, 2), players=2, late_entry=True), person()

    with refused("registration_closed"):
        entries.enter(running(), intent(late))
    entries.enter(lenient, intent(late))
    decide_round(lenient)

    assert late in seated_at(open_matches(lenient)[0])
    with refused("registration_closed"):  # the last round is under way
        entries.enter(lenient, intent(person()))


def test_nobody_comes_back_into_a_bracket_that_has_gone_on_without_them():
    tournament = running(knockout(), players=8)
    top = players_of(tournament)[0]
    entries.withdraw(tournament, intent(top))
    decide_round(tournament)

    with refused("too_late"):
        entries.enter(tournament, intent(top))


@pytest.mark.both_databases
def test_an_untidy_roster_imported_twice_enters_nobody_twice():
    tournament, ana, zoe, admin = scheduled(), person("Ana"), person("zoë"), staff()
    roster = "Name,Shirt,Email\n Ana ,M,\nana,S,\n,,\nZoë,L,\nBen,,BEN@example.org\nCat,,\n".encode()

    preview = rosters.preview(tournament, admin, roster)
    assert [row.outcome for row in preview.players] == ["entered", "entered", "mailed", "unreachable"]
    assert [problem.line for problem in preview.problems] == [3]
    assert not tournament.entries.exists()

    first, second = (rosters.enter(tournament, intent(admin), roster) for _ in range(2))
    assert [problem.line for problem in first.problems] == [3, 7]
    assert [row.outcome for row in second.players] == ["already", "already", "already", "unreachable"]
    assert statuses(tournament) == {ana: "entered", zoe: "entered"}
    assert list(QueuedNotice.objects.values_list("address", flat=True)) == ["ben@example.org"]
    assert tournament.acts.filter(kind="roster").count() == 1


def test_an_organisers_roster_invites_and_takes_no_namesake_for_somebody_else():
    tournament, ana = scheduled(), person("annie", email="Ana@example.org")
    person("ben", email="another.ben@example.org")

    report = rosters.enter(tournament, intent(tournament.organiser), "Ana, ana@example.org\nBen, ben@example.org")

    assert [(row.account, row.outcome) for row in report.players] == [("annie", "invited"), (None, "mailed")]
    assert statuses(tournament) == {ana: "invited"}


def test_an_organiser_can_mail_only_so_many(monkeypatch):
    monkeypatch.setattr(roster_judge, "MOST_INVITATIONS", 1)
    tournament = scheduled()

    report = rosters.enter(tournament, intent(tournament.organiser), "a@example.org\nb@example.org")

    assert [row.outcome for row in report.players] == ["mailed", "refused"]


def test_a_mailed_invitation_admits_one_player_by_its_code_or_a_confirmed_address():
    tournament = scheduled(invitation_only=True)
    rosters.enter(tournament, intent(tournament.organiser), "ana@example.org\nben@example.org")
    code = QueuedNotice.objects.get(address="ana@example.org").path.rpartition("=")[2]
    ben = person(email="ben@example.org")
    address = EmailAddress.objects.create(user=ben, email=ben.email)

    entries.enter(tournament, intent(person()), invitation=code)
    with refused("invitation_only"):
        entries.enter(tournament, intent(ben), invitation=code)
    address.set_verified()

    assert entries.enter(tournament, intent(ben))[0].status == "entered"


def test_a_disqualified_player_stays_out_until_reinstated():
    ana = person()
    tournament = scheduled(players=[ana])
    acts.disqualify(tournament, intent(tournament.organiser), ana.username)

    with refused("barred"):
        entries.enter(tournament, intent(ana))
    acts.reinstate(tournament, intent(tournament.organiser), ana.username)

    assert entries.enter(tournament, intent(ana))[0].status == "entered"


def test_a_roster_suggests_the_account_that_a_line_nearly_names_and_enters_nobody_on_a_guess():
    tournament = scheduled()
    for name in "somchai", "Bình", "ana_lee", "marta", "martha", "eve", "taken":
        person(name)
    meant = {"Somchia": "somchai", "binh": "Bình", "Ana Lee": "ana_lee", "marthe": "martha", "eva": None, "takem": None}

    report = rosters.enter(tournament, intent(staff()), "\n".join([*meant, "taken"]))

    assert {row.name: row.suggestion for row in report.players if not row.account} == meant
    assert report.problems[0].detail.endswith("Did you mean “somchai”?")
    assert tournament.entries.count() == 1
