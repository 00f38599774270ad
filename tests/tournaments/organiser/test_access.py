import pytest
from django.urls import reverse

from games.models import LiveMatch
from tests.harness.events import open_matches, running, seated_at
from tests.harness.play import bot, person, staff, start
from tests.tournaments.organiser.browsing import act_on, manage, open_page, signed_in
from tournaments.models import Tournament
from tournaments.organiser.acts import ACTS

pytestmark = pytest.mark.django_db

PAGES = ["event", "settings", "entrants", "roster", "draft", "matches", "log"]
OUTSIDERS = {
    "visitor": lambda match: None,
    "player": lambda match: seated_at(match)[0],
    "another organiser": lambda match: person(is_organiser=True),
    "is_staff alone": lambda match: person(is_staff=True),
}


def addresses(tournament):
    return [
        *(reverse(f"organiser:{page}", args=[tournament.pk]) for page in PAGES),
        *(reverse("organiser:act", args=[tournament.pk, name]) for name in ACTS),
        reverse("organiser:ruling", args=[open_matches(tournament)[0].pk]),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("who", OUTSIDERS)
def test_an_outsider_can_neither_read_nor_send_any_page_of_a_tournament(who):
    tournament = running()
    client, version = signed_in(OUTSIDERS[who](open_matches(tournament)[0])), tournament.version

    for address in addresses(tournament):
        for reply in client.get(address), client.post(address, {"reason": "Mine now."}):
            if who == "visitor":
                assert reply["Location"].startswith(reverse("account_login")), address
            else:
                assert reply.status_code == 403, address

    assert Tournament.objects.get().version == version
    assert client.get(reverse("admin:tournaments_tournament_changelist"), follow=True).context.get("cl") is None


@pytest.mark.slow
@pytest.mark.parametrize("as_staff", [False, True])
def test_its_organiser_and_staff_open_every_page(as_staff):
    tournament = running()
    client = signed_in(staff() if as_staff else tournament.organiser)

    assert {client.get(address, follow=True).status_code for address in addresses(tournament)} == {200}


@pytest.mark.parametrize("fields", [{}, {"is_staff": True}])
def test_only_organisers_list_or_create_tournaments(fields):
    assert [open_page(person(**fields), f"organiser:{page}").status for page in ("index", "create")] == [403, 403]


def test_an_organiser_lists_their_own_tournaments_and_staff_all():
    mine, _theirs = running(name="My cup"), running(name="Their cup")

    own, everything = open_page(mine.organiser, "organiser:index").text, open_page(staff(), "organiser:index").text

    assert ("My cup" in own, "Their cup" in own) == (True, False)
    assert ("My cup" in everything, "Their cup" in everything) == (True, True)


@pytest.mark.parametrize("through_a_bot", [False, True])
def test_an_organiser_who_plays_rules_on_every_table_but_their_own(through_a_bot):
    organiser = person(is_organiser=True)
    player = bot(owner=organiser) if through_a_bot else organiser
    tournament = running(players=[player, person(), person(), person()], organiser=organiser)
    own, other = sorted(open_matches(tournament), key=lambda match: player not in seated_at(match))
    links = [reverse("organiser:ruling", args=[match.pk]) for match in (own, other)]

    for page in manage(tournament), manage(tournament, "matches"):
        assert [link in page.html for link in links] == [False, True]
    assert links[0] not in open_page(organiser, "match", own.pk).html
    assert links[1] in open_page(organiser, "match", other.pk).html
    assert signed_in(organiser).post(links[0], {"verdict": "void", "reason": "I am losing."}).status_code == 403


@pytest.mark.slow
def test_no_page_shows_a_live_seed_or_reads_a_hidden_card(django_assert_max_num_queries):
    tournament = running()
    client, seeds = signed_in(tournament.organiser), LiveMatch.objects.values_list("seed", flat=True)
    every_address = addresses(tournament)

    with django_assert_max_num_queries(2_000) as made:
        shown = "".join(client.get(address, follow=True).content.decode() for address in every_address)

    asked = " ".join(query["sql"] for query in made.captured_queries)
    assert [seed in shown for seed in seeds] == [False, False]
    assert '"games_liveseat"."clock_started"' in asked
    assert [column for column in ('livematch"."state"', 'livematch"."seed"', 'seat"."view"') if column in asked] == []


def test_only_staff_rule_on_a_friendly():
    match = start("pets", [person(), person()])

    assert open_page(person(is_organiser=True), "organiser:ruling", match.pk).status == 403
    page = open_page(staff(), "organiser:ruling", match.pk).press("Preview the changes", verdict="void", reason="Odd.")
    page.press("Confirm the ruling")

    match.refresh_from_db()
    assert match.status == "void"


def test_an_unknown_act_is_not_found():
    tournament = running()

    assert act_on(tournament, "explode").status == 404


@pytest.mark.slow
def test_the_stock_admin_searches_tournaments_and_entries_and_leads_to_the_organisers_pages():
    tournament, admin = running(name="Spring cup", players=[person("Zoë"), person()]), staff()
    running(name="Autumn cup")

    found = open_page(admin, "admin:tournaments_tournament_changelist", q="spring")
    entries = open_page(admin, "admin:tournaments_entry_changelist", q="Zoë")
    detail = open_page(admin, "admin:tournaments_tournament_change", tournament.pk)

    assert ("Spring cup" in found.text, "Autumn cup" in found.text, "1 entry" in entries.text) == (True, False, True)
    assert reverse("organiser:event", args=[tournament.pk]) in detail.html
    assert tournament.draw_seed not in detail.html
    assert open_page(admin, "admin:tournaments_tournament_add").address == reverse("organiser:create")
    assert open_page(admin, "admin:tournaments_entry_change", tournament.entries.first().pk).status == 200
