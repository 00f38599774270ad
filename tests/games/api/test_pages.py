import re
from datetime import timedelta

import pytest
from django.contrib import admin
from django.test import Client
from django.utils import timezone

from accounts import bots
from accounts.models import Kind, Token, User
from games.models import RefusedMove
from games.play import forfeits, refused_moves
from tests.games.api.running import STARTER
from tests.harness.play import Api, bot, person, seen_by, settle, staff, start

pytestmark = pytest.mark.django_db
TELLTALE = {"type": "play", "card": "king-of-secrets"}


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def token_on(page):
    return re.search(r"slp_[\w-]{43}", page.text)[0]


def whose(token):
    return Client().get("/api/v1/me/", headers={"Authorization": f"Bearer {token}"}).json()


def page_of(player):
    return signed_in(player.owner).get(f"/bots/mine/{player.username}/").text


def refuse(player, match, action=TELLTALE, times=1):
    move = {"match": match.pk, "turn": seen_by(player, match).turn, "action": action}
    Api(player).post("moves/", {"moves": [move] * times})


def test_a_new_bot_comes_with_a_token_that_is_shown_once():
    ana = signed_in(person("ana"))

    made = ana.post("/bots/mine/", {"name": " แมวส้ม "})

    token = token_on(made)
    assert whose(token).items() >= {"name": "แมวส้ม", "kind": "bot", "owner": "ana"}.items()
    assert "no-store" in made["Cache-Control"]
    for path in ("/bots/mine/", "/bots/mine/แมวส้ม/", "/bots/"):
        assert "แมวส้ม" in (text := ana.get(path).text)
        assert token not in text
    assert token not in str(list(Token.objects.values())) + str(dict(ana.session))


@pytest.mark.parametrize(
    ("name", "problem"),
    [("ANA", "is taken"), ("two words", "no spaces"), ("house-x", "kept for the site"), ("", "required")],
)
def test_a_bad_name_is_explained_and_kept_in_the_form(name, problem):
    page = signed_in(person("ana")).post("/bots/mine/", {"name": name})

    assert page.status_code == 422
    assert problem in page.text
    assert not name or f'value="{name}"' in page.text
    assert not User.objects.filter(kind=Kind.BOT).exists()


def test_a_person_may_keep_only_the_stated_number_of_bots(settings):
    settings.LIMITS = settings.LIMITS | {"bots": 1}
    owner = person()
    client = signed_in(owner)
    client.post("/bots/mine/", {"name": "one"})

    assert "1 of at most 1" in client.get("/bots/mine/").text
    assert "You may keep 1 bots" in client.post("/bots/mine/", {"name": "two"}).text
    client.post("/bots/mine/one/retire/")
    assert client.post("/bots/mine/", {"name": "two"}).status_code == 422
    assert bots.create_bot(owner, "two", timezone.now() + timedelta(hours=25)).owner == owner


@pytest.mark.parametrize(("account", "page"), [("ana", "/bots/mine/"), ("tabby", "/bots/mine/tabby/")])
def test_tokens_are_issued_named_and_revoked_one_by_one(account, page):
    client = signed_in(bot("tabby", owner=person("ana")).owner)
    kept, lost = (token_on(client.post(f"/bots/tokens/{account}/", {"name": name})) for name in ("desk", "<b>lap"))
    assert "&lt;b&gt;lap" in client.get(page).text

    revoked = client.post(f"/bots/tokens/{account}/{Token.objects.get(name='<b>lap').pk}/revoke/")

    assert revoked.url == page
    assert (whose(kept)["name"], whose(lost)["code"]) == (account, "invalid_token")


def test_a_token_past_the_limit_or_with_too_long_a_name_is_refused(settings):
    settings.LIMITS = settings.LIMITS | {"tokens": 1}
    client = signed_in(person("ana"))

    assert "at most 60 characters" in client.post("/bots/tokens/ana/", {"name": "x" * 61}, follow=True).text
    assert token_on(client.post("/bots/tokens/ana/"))
    assert "Revoke one first" in client.post("/bots/tokens/ana/", follow=True).text
    assert Token.objects.count() == 1


@pytest.mark.parametrize("stranger", [person, staff])
def test_nobody_but_its_owner_sees_or_changes_a_bot(stranger):
    token = Token.objects.create(user=bot("tabby", owner=person()))
    client = signed_in(stranger("eve"))

    assert client.get("/bots/mine/tabby/").status_code == 404
    for path in ("mine/tabby/retire/", "tokens/tabby/", f"tokens/tabby/{token.pk}/revoke/"):
        assert client.post(f"/bots/{path}").status_code == 404
    client.post(f"/bots/tokens/eve/{token.pk}/revoke/")
    assert list(Token.objects.all()) == [token]
    assert Client().get("/bots/mine/tabby/").url.startswith("/accounts/login/")


def test_a_bots_page_shows_its_tables_and_timeouts():
    player = bot(owner=person())
    match = start("wriggle", [player, bot("rival")], per_turn=5)
    settle(timezone.now() + timedelta(seconds=6))

    page = page_of(player)

    for part in (match.get_absolute_url(), "rival", "Timeouts: 1", "Awaiting its move</span>"):
        assert part in page


def test_the_owner_sees_a_refused_move_and_the_reason():
    player = bot(owner=person())
    refuse(player, start("wriggle", [player, bot()]))

    for part in ("illegal_action", "That action is not open to you", "king-of-secrets"):
        assert part in page_of(player)


def test_a_move_that_cannot_be_read_is_listed_too():
    player = bot(owner=person())

    Api(player).post("matches/any/moves/", {"turn": "one", "action": {}})

    assert "Expected `int`, got `str`" in page_of(player)


@pytest.mark.parametrize("owner_is", ["playing", "staff"])
def test_a_refused_move_is_withheld_until_the_end_from_an_owner_who_is(owner_is):
    owner = staff() if owner_is == "staff" else person()
    player = bot(owner=owner)
    match = start("wriggle", [player, owner if owner_is == "playing" else bot()])
    refuse(player, match)
    Api(player).post("matches/mistyped/moves/", {"turn": 1, "action": TELLTALE})

    assert "when the match is over" in page_of(player)
    assert "king-of-secrets" not in page_of(player)
    forfeits.resign(match.pk, player, timezone.now())
    settle()
    assert "king-of-secrets" in page_of(player)


def test_only_the_latest_refused_moves_are_kept_and_long_ones_are_cut():
    player, other = bot(owner=person()), bot(owner=person())
    match = start("wriggle", [player, other])
    refuse(other, match)

    refuse(player, match, times=60)
    refuse(player, match, {"type": "x" * 5000})

    shown = refused_moves.shown_to_owner(player)
    assert RefusedMove.objects.filter(player=player).count() == len(shown) == 50
    assert shown[0].action == '{"type":"' + "x" * 291 + "…"
    assert len(refused_moves.shown_to_owner(other)) == 1


def test_the_admin_does_not_know_refused_moves():
    assert not admin.site.is_registered(RefusedMove)


def test_retiring_a_bot_frees_its_seats_and_forgets_its_tokens_and_refusals():
    player = bot("tabby", owner=person())
    match = start("wriggle", [player, bot()])
    refuse(player, match)

    signed_in(player.owner).post("/bots/mine/tabby/retire/")
    settle()

    assert seen_by(None, match).seats[0].forfeit == "removed"
    assert [*Token.objects.all(), *RefusedMove.objects.all(), *bots.bots_of(player.owner)] == []


def test_the_settings_lead_to_my_bots():
    assert 'href="/bots/mine/"' in signed_in(person()).get("/accounts/settings/").text


def test_anyone_can_download_the_starter_bot(client):
    assert client.get("/bots/starter_bot.py").content == STARTER.read_bytes()


def test_the_guide_states_every_limit_as_this_site_sets_it(client, settings):
    settings.LIMITS = {name: 701 + number for number, name in enumerate(settings.LIMITS)}

    page = client.get("/bots/").text

    assert [name for name, most in settings.LIMITS.items() if f">{most}<" not in page] == []


def as_shown(client, page, **values):
    """A form's values with the CSRF token of one showing of its page."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(page).text)[1]
    return {"csrfmiddlewaretoken": token, **values}


@pytest.mark.parametrize("action", ["/bots/mine/", "/bots/tokens/ana/"])
def test_a_form_that_is_sent_again_shows_the_same_token_until_it_is_revoked(action):
    ana = signed_in(person("ana"))
    form = as_shown(ana, "/bots/mine/", name="robo")

    first, second = token_on(ana.post(action, form)), token_on(ana.post(action, form))
    assert first == second
    assert "name" in whose(second)
    assert Token.objects.count() == 1

    Token.objects.all().delete()
    assert "no longer works" in ana.post(action, form, follow=True).text
    assert not Token.objects.exists()


def test_another_showing_of_the_form_or_another_player_gets_another_token():
    ana, ben = signed_in(person("ana")), signed_in(person("ben"))
    form = as_shown(ana, "/bots/mine/", name="robo")
    shown = [ana.post("/bots/tokens/ana/", as_shown(ana, "/bots/mine/", name="laptop")) for _ in range(2)]

    assert token_on(shown[0]) != token_on(shown[1])
    assert token_on(ana.post("/bots/mine/", form))
    assert "is taken" in ben.post("/bots/mine/", form).text
