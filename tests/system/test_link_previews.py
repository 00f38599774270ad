"""What a chat service reads at a link, and the links that it finds in users' text."""

import re
import struct
from html import unescape
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.utils import timezone

from foundation.link_previews import SITE_PICTURE
from games.boards import presenter_of
from games.catalogue import OFFERINGS
from games.play import forfeits
from games.setup import friendlies
from games.setup.start import Terms
from tests.games.boards.pages import client_of
from tests.harness import events
from tests.harness.play import person, settle, start
from tests.tournaments.in_person import nights

pytestmark = pytest.mark.django_db


def preview_at(path, reader=None):
    page = client_of(reader).get(path, follow=True).text
    return {name: unescape(text) for name, text in re.findall(r'<meta property="og:(\w+)" content="([^"]*)">', page)}


def test_an_event_has_its_name_its_state_and_absolute_addresses_without_an_invitation(settings):
    settings.SITE_URL = "https://club.example"
    event = events.scheduled(events.swiss(), name='The "Cup" <b>', description="Bring\nsnacks. " * 50)

    preview = preview_at(event.get_absolute_url() + "?invitation=secret")

    assert preview["title"] == 'The "Cup" <b>'
    assert preview["description"].startswith("Open for entries · Power Hungry Pets · ")
    assert "Bring snacks." in preview["description"]
    assert len(preview["description"]) == 200
    assert preview["url"] == f"https://club.example/tournaments/{event.pk}/"
    assert preview["image"] == "https://club.example/static/games/boards/pets-preview.png"


def test_a_draft_has_only_the_sites_preview_even_for_its_organiser():
    draft = events.scheduled(events.swiss(), name="Surprise", draft=True)

    for reader in (None, draft.organiser):
        preview = preview_at(draft.get_absolute_url(), reader)
        assert preview["title"] == "Slowplay"
        assert "url" not in preview


def test_a_table_says_how_far_it_is_and_the_same_to_a_player_as_to_a_visitor():
    ana, bo = person("ana"), person("bo")
    waiting = friendlies.open_table(ana, Terms("kaeng"), [ana, bo, None], timezone.now())
    match = start("pets", [ana, bo])

    assert preview_at(waiting.get_absolute_url())["title"] == "Pai Kaeng · ana"
    assert preview_at(waiting.get_absolute_url())["description"].startswith("1 open seat · ")
    assert preview_at(match.get_absolute_url())["description"].startswith("In play · ")
    assert preview_at(match.get_absolute_url(), ana) == preview_at(match.get_absolute_url())

    forfeits.resign(match.pk, bo, timezone.now())
    settle()
    assert preview_at(match.get_absolute_url(), ana)["description"].startswith("ana won · ")
    assert preview_at(match.get_absolute_url() + "replay/")["description"].startswith("ana won · ")


@pytest.mark.slow
def test_a_sealed_match_does_not_say_who_won():
    ana = person()
    event = events.running(events.duplicate(), players=[ana, person()])
    match = events.deals_of(event, ana)[0]
    forfeits.resign(match.pk, ana, timezone.now())
    settle()

    assert preview_at(match.get_absolute_url(), ana)["description"].startswith("Finished · ")


def test_a_table_with_real_cards_waits_for_its_result():
    night = nights.night(players=[person(), person()], guests=["Lan"])
    [match] = events.open_matches(night)

    for path in (match.get_absolute_url(), match.get_absolute_url() + "report/"):
        assert preview_at(path)["description"].startswith("Waiting for the result · ")


def test_a_profile_has_a_preview_unless_its_account_is_shut():
    person("สมชาย")
    person("gone", is_active=False)

    preview = preview_at("/players/สมชาย/")

    assert (preview["title"], preview["description"]) == ("สมชาย", "No rated matches yet")
    assert preview["url"].isascii()
    assert preview_at("/players/gone/")["title"] == "Slowplay"


@pytest.mark.parametrize("picture", [SITE_PICTURE, *(presenter_of(game).preview_picture for game in OFFERINGS)])
def test_each_picture_is_a_png_of_the_size_that_the_page_states(picture):
    content = Path(finders.find(picture)).read_bytes()

    assert content.startswith(b"\x89PNG")
    assert struct.unpack(">II", content[16:24]) == (1200, 630)


def test_only_web_addresses_in_a_description_become_links():
    description = (
        "Map: https://example.org/a?b=1&c=2. javascript:alert(1) <a href=x>here</a>\n"
        'https://example.org/"onclick="x https://example.org/\u202egpj.exe'
    )
    event = events.scheduled(events.swiss(), description=description)

    page = client_of(None).get(event.get_absolute_url()).text
    shown = re.search(r'event-description" dir="auto">(.*?)</div>', page, re.DOTALL)[1]

    assert re.findall(r"<a [^>]*>", shown) == [
        '<a href="https://example.org/a?b=1&amp;c=2" rel="nofollow">',
        '<a href="https://example.org/" rel="nofollow">',
        '<a href="https://example.org/gpj.exe" rel="nofollow">',
    ]
    assert "&lt;a href=x&gt;" in shown
