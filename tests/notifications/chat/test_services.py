"""Each service gets what its docs ask for, and its answers are heeded."""

import re
from datetime import timedelta

import pytest

from foundation.jobs.registry import JOBS
from notifications.chat import posting, sending, services
from notifications.chat.news import Kind, News, news_requested
from notifications.chat.queue import GATHERING
from notifications.delivery.queue import LEASE
from notifications.models import Chat, ChatMessage, Delivery, QueuedNotice
from tests.notifications.chat.server import GROUP, HANG_UP, SECRET, SECRETS, Answer, units
from tests.notifications.scenes import NOON, minutes
from tournaments.chat_news.results import some_of

SENT = NOON + GATHERING
HOSTILE = "@everyone <!channel> <@&1> **a** _b_ `c` ||d|| [e](https://evil.example) /kick #tag :x:\n# Head\u202e"
THROTTLES = {
    "discord": Answer(429, {"message": "You are being rate limited.", "retry_after": 599.5, "global": False}),
    "slack": Answer(429, "rate_limited", {"Retry-After": "600"}),
    "telegram": Answer(429, {"ok": False, "description": "Too Many Requests", "parameters": {"retry_after": 600}}),
    "json": Answer(503, "", {"Retry-After": "Mon, 04 Mar 2030 12:10:30 GMT"}),
}
REFUSALS = {
    "discord": (Answer(404, {"message": "Unknown Webhook", "code": 10015}), "HTTP 404: Unknown Webhook"),
    "slack": (Answer(410, "channel_is_archived"), "HTTP 410: channel_is_archived"),
    "telegram": (Answer(403, {"ok": False, "description": "Forbidden: kicked"}), "HTTP 403: Forbidden: kicked"),
    "line": (Answer(400, {"message": f"Bad id {GROUP} for {SECRET}"}), "HTTP 400: Bad id … for …"),
    "json": (Answer(410, f"Cannot POST /hook/{SECRET}"), "HTTP 410"),
}

each_service = pytest.mark.parametrize("name", SECRETS)


@pytest.fixture
def true_now():
    """The sentences that are news. Each is its own subject."""
    texts = ["Round 1 is drawn."]

    def offer(**_):
        return [News(text, "told", Kind.ROUND_DRAWN, "Cup", text, "/cup/") for text in texts]

    news_requested.connect(offer)
    yield texts
    news_requested.disconnect(offer)


def work(*moments):
    for moment in moments:
        sending.send_due(moment)


@each_service
def test_news_is_gathered_into_one_message_and_heard_once(service, true_now, name):
    chat = service.connect(name, NOON)
    work(NOON)
    true_now.append("Ana has won.")
    work(NOON + GATHERING / 2)
    assert (service.posts, Delivery.objects.filter(channel="chat").count()) == ([], 2)

    work(SENT, SENT + minutes(1), SENT + minutes(10))

    assert len(service.posts) == 1
    assert service.sentences() == ["Round 1 is drawn.", "Ana has won."]
    assert list(chat.log.values_list("tries", "problem")) == [(1, "")]
    assert not QueuedNotice.objects.exists()


@pytest.mark.parametrize("name", ["discord", "slack", "telegram", "line"])
def test_a_name_can_mention_nobody_and_make_no_link_command_or_line(service, true_now, name, settings):
    true_now[:] = [f"“{HOSTILE}” is over."]
    service.connect(name, NOON)
    work(NOON, SENT)

    [text, url] = service.shown[0].split("\n")
    assert url == f"{settings.SITE_URL}/cup/"
    assert re.findall(r"@\w|@&|://|evil\.example|/kick|#\w|:x|\u202e", text) == []
    body = service.posts[0].body
    assert "parse_mode" not in body
    if name == "discord":
        assert body["allowed_mentions"] == {"parse": []}
        assert re.findall(r"(?<!\\)[*_`|<\[]", text) == []
    if name == "slack":
        assert body["mrkdwn"] is False
        assert "&lt;!channel&gt;" in text


@each_service
def test_long_news_is_split_within_the_limit_and_spaced_out(service, true_now, name):
    widest = some_of(["😀" * 49 + "a (guest)", "&*" * 25 + " (guest)"] * 50)
    true_now[:] = [f"“{'&' * 100}”, round {number}: {widest}" for number in range(7)]
    service.connect(name, NOON)
    work(NOON)
    work(SENT, SENT + GATHERING / 2)
    assert len(service.posts) == 1
    for step in range(1, len(true_now)):
        if Delivery.objects.exists():
            work(SENT + step * GATHERING)

    assert len(service.sentences()) == len(true_now)
    assert 1 < len(service.posts) == len(service.shown)
    assert max(map(units, service.shown)) <= services.SERVICES[name].longest_text


@pytest.mark.parametrize("name", THROTTLES)
def test_a_service_that_throttles_is_left_alone_even_by_the_test_button(service, true_now, name):
    chat = service.connect(name, NOON)
    service.next_answers = [THROTTLES[name]]
    work(NOON, SENT)
    sending.send_test(chat, SENT + minutes(1))
    work(SENT + minutes(1), SENT + minutes(9))
    assert len(service.posts) == 1

    work(SENT + minutes(10))

    assert service.sentences() == ["Round 1 is drawn."]
    assert list(chat.log.values_list("tries", "problem")) == [(2, "")]


def test_waits_grow_while_lines_monthly_limit_is_used_up(service, true_now):
    chat = service.connect("line", NOON)
    service.next_answers = [Answer(429, {"message": "You have reached your monthly limit."})] * 9

    work(*(NOON + step * GATHERING for step in range(12)))

    assert len(service.posts) == 4  # after 1, 2, 4 and 8 steps
    assert chat.log.get().problem == "HTTP 429: You have reached your monthly limit."


@each_service
def test_a_refusal_stops_the_channel_until_staff_resume_it(service, true_now, name, caplog):
    chat, (refusal, problem) = service.connect(name, NOON), REFUSALS[name]
    service.next_answers = [refusal]
    work(NOON, SENT, SENT + minutes(60))
    chat.refresh_from_db()
    assert (len(service.posts), chat.refusal, chat.log.get().problem) == (1, problem, problem)
    assert f"Chat channel {chat.pk}" in caplog.text
    assert SECRET not in caplog.text

    sending.resume(chat, SENT + minutes(61))

    assert service.hears(SENT + minutes(61)) == ["Round 1 is drawn."]


@pytest.mark.parametrize(("name", "status"), list(zip(SECRETS, [301, 302, 303, 307, 308], strict=True)))
def test_no_redirect_is_followed(service, true_now, name, status):
    chat = service.connect(name, NOON)
    service.next_answers = [Answer(status, "", {"Location": f"{service.url}/elsewhere"})]
    work(NOON, SENT)

    assert len(service.posts) == 1
    assert chat.log.get().problem == f"HTTP {status}: a redirect, which is never followed"


@pytest.mark.parametrize("answer", [HANG_UP, Answer(502, "<html>"), Answer(500, "", {"Bad header": "x"})])
def test_a_broken_service_is_tried_again_and_no_log_has_its_address(service, true_now, answer, caplog):
    chat = service.connect("telegram", NOON)
    service.next_answers = [answer]
    work(NOON, SENT)
    assert chat.log.get().problem.startswith(("No answer", "HTTP 50"))
    assert SECRET not in caplog.text + chat.log.get().problem

    work(SENT + minutes(1))

    assert service.sentences() == ["Round 1 is drawn."]


def test_a_service_that_never_answers_is_given_up_on_and_mail_has_another_queue(service, true_now, monkeypatch):
    monkeypatch.setattr(posting, "TIMEOUT", 0.05)
    service.shutdown()  # it still takes connections
    chat = service.connect("slack", NOON)
    work(NOON, SENT)

    assert chat.log.get().problem in ("No answer (ReadTimeout)", "No answer (ConnectTimeout)")
    assert [job.name for job in JOBS.values() if job.queue == "chat"] == [sending.JOB]


@pytest.mark.parametrize("name", ["line", "json"])
def test_a_message_whose_answer_was_lost_is_not_shown_twice(service, true_now, name):
    service.connect(name, NOON)
    service.loses_next_answer = True
    work(NOON, SENT)
    true_now.append("Ana has won.")

    work(*(SENT + minutes(count) for count in range(1, 4)))

    assert len(service.posts) == 3
    assert service.sentences() == ["Round 1 is drawn.", "Ana has won."]


def test_a_message_whose_worker_died_goes_again_after_its_lease_with_the_same_key(service, true_now, monkeypatch):
    def die(message, error):
        raise SystemExit

    service.connect("line", NOON)
    with monkeypatch.context() as patch:
        patch.setattr(sending, "_note_outcome", die)
        with pytest.raises(SystemExit):
            work(NOON, SENT)
    work(SENT + minutes(1))
    assert len(service.posts) == 1

    work(SENT + LEASE, SENT + 2 * LEASE)

    assert (len(service.posts), service.sentences()) == (2, ["Round 1 is drawn."])


def test_a_telegram_group_is_followed_when_it_becomes_a_supergroup(service, true_now):
    service.connect("telegram", NOON)
    service.next_answers = [Answer(400, {"ok": False, "parameters": {"migrate_to_chat_id": -1009876543210}})]

    work(NOON, SENT, SENT + minutes(1))

    assert [post.body["chat_id"] for post in service.posts] == ["-4001234567", "-1009876543210"]


def test_one_broken_channel_holds_up_no_other(service, true_now):
    service.connect("json", NOON, token="not base64")
    service.connect("slack", NOON)

    assert service.hears(NOON) == ["Round 1 is drawn."]


def test_signed_json_has_the_documented_shape_and_the_specifications_signature(service, true_now, settings):
    service.connect("json", NOON)
    work(NOON, SENT)

    news = {"type": "round_drawn", "title": "Cup", "text": "Round 1 is drawn.", "url": f"{settings.SITE_URL}/cup/"}
    assert service.posts[0].body == {"site": settings.SITE_URL, "language": "en", "news": [news]}
    assert service.posts[0].headers["webhook-timestamp"] == str(int(SENT.timestamp()))
    example = "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", b'{"test": 2432232314}'
    assert services.signature(*example) == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_the_log_is_kept_for_a_month_and_what_was_heard_for_longer(service, true_now):
    service.connect("slack", NOON)
    work(NOON, SENT)

    JOBS["notifications.prune"].work(later := SENT + timedelta(days=31))

    assert not ChatMessage.objects.exists()
    assert service.hears(later) == []
    assert Chat.objects.get().failures == 0
