"""Staff connect a channel, test it and read its log. Nobody sees its address again."""

import pytest
from django.contrib.admin.models import LogEntry
from django.utils import timezone

from accounts.lifecycle import closing
from notifications.chat import sending
from notifications.models import Chat
from slowplay.operations import backlog
from tests.harness.play import person, staff
from tests.notifications.chat.server import GROUP, SECRET, SECRETS, Answer
from tests.notifications.scenes import minutes

CHATS = "/admin/notifications/chat/"
TEST = "This is a test. News of tournaments will appear here."


@pytest.fixture
def boss(client, db):
    client.force_login(staff())
    return client


def form(service, address="", token="", **more):
    usual = {"name": "Club", "language": "en", "is_on": "on"}
    return usual | {"service": service, "new_address": address, "new_token": token} | more


@pytest.mark.slow
@pytest.mark.parametrize("name", SECRETS)
def test_staff_connect_a_channel_and_test_it_and_never_see_its_address_again(service, boss, name):
    address, token = SECRETS[name]
    address = service.url + address if name == "json" else address
    saved = boss.post(f"{CHATS}add/", form(name, f" {address} ", token))
    own = f"{CHATS}{Chat.objects.get().pk}/"
    assert saved.url == f"{own}log/"
    boss.post(saved.url)
    assert "The test is on its way" in boss.post(saved.url, follow=True).text

    assert service.hears() == [TEST]

    assert "Delivered" in boss.get(saved.url).text
    assert boss.post(f"{own}change/", form(name, language="vi")).status_code == 302
    assert Chat.objects.values_list("address", "token", "language").get() == (address, token, "vi")
    pages = [boss.get(CHATS), *(boss.get(own + page) for page in ("log/", "change/", "history/", "delete/"))]
    pages.append(boss.post(f"{own}change/", form(name, address, token, name="")))
    assert {page.status_code for page in pages} == {200}
    everything = "".join(page.text for page in pages) + str(list(LogEntry.objects.values()))
    assert [secret for secret in (SECRET, GROUP, "4001234567") if secret in everything] == []


def test_an_address_cannot_be_guessed_through_a_filter(service, boss):
    service.connect()

    assert boss.get(CHATS, {"address__startswith": "https"}).status_code == 400


@pytest.mark.parametrize(
    ("given", "field"),
    [
        (("discord", "https://discord.com/channels/1/2"), "new_address"),
        (("discord", f"https://discord.com.example.org/api/webhooks/1/{SECRET}"), "new_address"),
        (("slack", SECRETS["discord"][0]), "new_address"),
        (("slack", SECRETS["slack"][0], SECRET), "new_token"),
        (("telegram", "-100123", f"1:{SECRET}/../x"), "new_token"),
        (("line", "My group", SECRET), "new_address"),
        (("json", "http://example.org/hook", SECRET), "new_address"),
        (("json", "https://me:word@example.org/hook", SECRET), "new_address"),
        (("json", "https://example.org/hook", "password"), "new_token"),
        (("json", "https://example.org/hook"), "new_token"),
    ],
)
def test_a_wrong_address_or_token_is_refused_with_advice(boss, given, field):
    page = boss.post(f"{CHATS}add/", form(*given))

    assert list(page.context["adminform"].form.errors) == [field]
    assert SECRET not in page.text
    assert not Chat.objects.exists()


def test_staff_are_told_of_a_stopped_channel_and_a_test_starts_it_again(service, boss):
    chat = service.connect(language="th")
    log = f"{CHATS}{chat.pk}/log/"
    service.next_answers = [Answer(404, {"message": "Unknown Webhook"})]
    boss.post(log)
    service.hears()
    assert log in boss.get("/").text
    assert "HTTP 404: Unknown Webhook" in boss.get(log).text

    boss.post(log)

    [thai] = service.hears()
    assert "ทดสอบ" in thai
    assert log not in boss.get("/").text


def test_a_missing_worker_shows_on_the_log_page_and_in_the_backlog(service, boss):
    chat = service.connect(now=timezone.now() - minutes(5))

    assert "Check that a worker runs" in boss.get(f"{CHATS}{chat.pk}/log/").text
    assert backlog.ages(timezone.now())["chat"] >= 300


def test_a_channel_goes_with_its_queue_when_it_is_deleted_or_its_organiser_leaves(service, boss):
    organiser = person(is_organiser=True)
    whole_site, theirs = service.connect(), service.connect(organiser=organiser)
    for chat in whole_site, theirs:
        sending.send_test(chat, timezone.now())

    boss.post(f"{CHATS}{whole_site.pk}/delete/", {"post": "yes"})
    closing.close_account(organiser, timezone.now())

    assert (service.hears(), Chat.objects.count()) == ([], 0)
