import socket
from datetime import timedelta

import pytest
from aiosmtpd.smtp import AuthResult
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import send_mail
from django.urls import reverse
from django.utils import timezone

from notifications.mail import letters, mail_channel, stuck
from notifications.models import Delivery, Letter
from slowplay import mail_settings
from tests.harness.play import person, staff
from tests.notifications.scenes import NOON, address_of, minutes, reader, tell
from tests.notifications.servers import Smtp, certificate

pytestmark = pytest.mark.django_db

DUE = NOON + minutes(2)
OUTGOING_MAIL = "/admin/notifications/letter/"


@pytest.fixture
def smtp(settings):
    server = Smtp().start()
    settings.EMAIL_BACKEND = "notifications.mail.letters.OutboxBackend"
    settings.MAIL_TRANSPORT = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    yield server
    server.stop()


def send_all(now):
    mail_channel.send_due(now)
    letters.send_due(now)


def test_a_notice_arrives_as_text_and_html_with_one_click_unsubscribe(smtp, settings):
    tell(reader("สมชาย", language="th"), "รอบที่ 1")

    mail_channel.send_due(DUE)

    [got] = smtp.mails
    assert f"รอบที่ 1\n{settings.SITE_URL}/events/1/" in got.get_body("plain").get_content().replace("\r", "")
    assert "สมชาย" in got.get_body("html").get_content()
    assert got["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert f"<{settings.SITE_URL}/notices/unsubscribe/".encode() in smtp.raw[0].partition(b"\r\n\r\n")[0]


def test_notices_outlast_a_dead_server_with_ever_longer_waits(smtp):
    users = [reader(), reader()]
    for user in users:
        tell(user)
    smtp.stop()

    now, waits = DUE, []
    for _ in range(8):
        mail_channel.send_due(now)
        [next_try] = set(Delivery.objects.filter(channel="mail").values_list("send_at", flat=True))
        waits.append((next_try - now).total_seconds())
        now = next_try
    smtp.start()
    mail_channel.send_due(now)

    assert waits == [30, 60, 120, 240, 480, 960, 1800, 1800]
    assert sorted(got["To"] for got in smtp.mails) == sorted(map(address_of, users))


@pytest.mark.parametrize("time_to_meet", ["deadline", "act_by"])
def test_a_notice_is_tried_again_in_time_for_its_deadline(smtp, time_to_meet):
    tell(reader(), **{time_to_meet: DUE + minutes(30)})
    smtp.stop()

    now = DUE
    while now < DUE + minutes(20):
        mail_channel.send_due(now)
        now = Delivery.objects.get(channel="mail").send_at
    smtp.start()
    mail_channel.send_due(now)

    assert now < DUE + minutes(23)
    assert len(smtp.mails) == 1


def test_a_server_that_never_answers_is_given_up_on(smtp, settings):
    tell(reader())
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.EMAIL_PORT, settings.EMAIL_TIMEOUT = silent.getsockname()[1], 0.05
        mail_channel.send_due(DUE)

    assert Delivery.objects.get(channel="mail").failures == 1


def test_a_refused_address_is_dropped_a_deferred_one_tried_again_and_neither_holds_up_others(smtp):
    unknown, greylisted, fine = users = [reader(), reader(), reader()]
    smtp.answers = {address_of(unknown): "550 No such user", address_of(greylisted): "450 Later"}
    for user in users:
        tell(user)

    mail_channel.send_due(DUE)
    smtp.answers = {}
    mail_channel.send_due(DUE + minutes(1))

    assert [got["To"] for got in smtp.mails] == [address_of(fine), address_of(greylisted)]


@pytest.mark.parametrize(
    ("command", "answer", "is_kept"),
    [
        ("RCPT", "550 5.1.1 User unknown", False),
        ("RCPT", "556 5.1.10 The domain takes no mail", False),
        ("RCPT", "550 5.2.1 The account is disabled", False),
        ("RCPT", "450 4.1.1 User not verified yet", True),
        ("RCPT", "554 5.7.1 Relay access denied", True),
        ("RCPT", "553 5.1.8 Sender address rejected", True),
        ("RCPT", "552 5.2.2 Mailbox full", True),
        ("RCPT", "550 relay not permitted", True),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded", True),
        ("DATA", "554 Message rejected: address is not verified", True),
        ("DATA", "550 5.1.1 User unknown", False),
    ],
)
def test_refused_mail_is_dropped_only_if_the_readers_address_is_at_fault(smtp, command, answer, is_kept):
    ann = reader()
    tell(ann)
    send_mail("Hello", "Text", None, [address_of(ann)])
    if command == "RCPT":
        smtp.answers = {address_of(ann): answer}
    else:
        smtp.answer_to_data = answer

    send_all(DUE)
    assert smtp.mails == []
    smtp.answers, smtp.answer_to_data = {}, None
    send_all(DUE + minutes(1))

    assert len(smtp.mails) == (2 if is_kept else 0)


def test_staff_see_why_mail_waits_but_not_what_it_says_and_can_send_it_now(smtp, client, caplog):
    send_mail("Hello", "A secret link", None, ["ann@example.org"])
    smtp.answers = {"ann@example.org": "554 5.7.1 <ann@example.org>: Relay access denied"}
    letters.send_due(timezone.now())
    client.force_login(person())
    assert OUTGOING_MAIL not in client.get("/").text
    client.force_login(staff())

    assert OUTGOING_MAIL in client.get("/").text
    page = client.get(OUTGOING_MAIL).text
    assert "554 5.7.1: &lt;ann@example.org&gt;: Relay access denied" in page
    assert "secret" not in page
    assert "554 5.7.1" in caplog.text
    assert "ann@" not in "".join(record.message for record in caplog.records if record.name.startswith("notif"))

    smtp.answers = {}
    client.post(OUTGOING_MAIL, {"try_again": ""})
    letters.send_due(timezone.now())

    assert len(smtp.mails) == 1
    assert OUTGOING_MAIL not in client.get("/").text


def test_a_test_mail_gives_the_servers_answer_at_once(smtp, client):
    def send_to(address):
        return client.post(OUTGOING_MAIL, {"address": address}, follow=True).text

    client.force_login(staff())
    smtp.answers = {"ben@example.org": "550 5.4.5 Over quota"}

    assert "took the test email for ann@example.org" in send_to("ann@example.org")
    assert "was not sent: the server answered 550 5.4.5: Over quota" in send_to("ben@example.org")
    smtp.stop()
    assert "was not sent: ConnectionRefusedError" in send_to("ann@example.org")
    assert [got["To"] for got in smtp.mails] == ["ann@example.org"]


def test_a_second_click_while_the_test_mail_is_leaving_sends_no_other(smtp, client, monkeypatch):
    def click():
        form = {"address": "ann@example.org", "csrfmiddlewaretoken": "one showing"}
        return client.post(OUTGOING_MAIL, form, follow=True).text

    def send_and_click_again(address):
        monkeypatch.setattr(stuck, "send_test_mail", send)
        send(address)
        second_replies.append(click())

    send, second_replies = stuck.send_test_mail, []
    monkeypatch.setattr(stuck, "send_test_mail", send_and_click_again)
    client.force_login(staff())

    click()

    assert len(smtp.mails) == 1
    assert "nothing was done twice" in second_replies[0]


def test_a_mailbox_that_is_not_ascii_is_refused_and_never_mangled_but_such_a_domain_works(smtp, client, monkeypatch):
    page = client.post(reverse("account_signup"), {"username": "isik", "email": "yıldız@example.org"}, follow=True)
    assert "plain A–Z letters before the @" in page.text

    send_mail("Hello", "Text", None, ["đặng@example.org"])
    send_mail("Hello", "Text", None, ["ann@bücher.example"])
    letters.send_due(timezone.now())
    assert [got["To"] for got in smtp.mails] == ["ann@xn--bcher-kva.example"]

    monkeypatch.setenv("SLOWPLAY_MAIL_FROM", "Câu lạc bộ <cờ@example.org>")
    with pytest.raises(ImproperlyConfigured, match="before the @"):
        mail_settings.sender("https://example.org")


@pytest.mark.parametrize("wrong", ["wrong", "รหัส"])
def test_mail_waits_for_the_right_password_and_goes_over_tls(smtp, settings, tmp_path, monkeypatch, wrong):
    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=given == (b"club", b"secret"), handled=False)

    smtp.stop()
    smtp.start(tls_context=certificate(tmp_path / "tls.pem"), auth_required=True, authenticator=check)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "tls.pem"))
    settings.EMAIL_USE_TLS, settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = True, "club", wrong
    tell(reader())

    mail_channel.send_due(DUE)
    assert smtp.mails == []

    settings.EMAIL_HOST_PASSWORD = "secret"
    mail_channel.send_due(DUE + minutes(1))
    assert len(smtp.mails) == 1


def test_a_password_reset_outlasts_a_dead_server(smtp, client):
    ann = reader("Đặng")
    smtp.stop()

    assert client.post(reverse("account_reset_password"), {"email": address_of(ann)}).status_code == 302
    letters.send_due(timezone.now())
    smtp.start()
    letters.send_due(timezone.now() + minutes(1))

    [got] = smtp.mails
    assert got["To"] == address_of(ann)
    assert "/password/reset/key/" in got.get_body("plain").get_content()
    assert not Letter.objects.exists()


def test_without_a_server_a_letter_is_printed_whole(smtp, settings, capsys):
    settings.MAIL_TRANSPORT = "django.core.mail.backends.console.EmailBackend"
    send_mail("Hello", "สวัสดี Đặng", None, ["ann@example.org"])

    letters.send_due(timezone.now())

    assert "สวัสดี Đặng" in capsys.readouterr().out


def test_control_and_direction_characters_reach_neither_mail_nor_the_console(smtp, settings, capsys):
    settings.MAIL_TRANSPORT = "django.core.mail.backends.console.EmailBackend"
    tell(reader("An\u202en"), "Red\x1b[31m\x07 \u202etea")
    send_mail("Hello", "Blue\x1b[34m \u2066cake", None, ["ann@example.org"])

    send_all(DUE)

    printed = capsys.readouterr().out
    assert [words for words in ("Hello Ann,", "Red[31m tea", "Blue[34m cake") if words not in printed] == []
    assert not set(printed) & set("\x1b\x07\u202e\u2066")


def test_a_letter_is_given_up_after_three_days(smtp):
    send_mail("Hello", "Text", None, ["ann@example.org"])

    letters.prune(timezone.now() + timedelta(days=2))
    assert Letter.objects.exists()
    letters.prune(timezone.now() + timedelta(days=4))
    assert not Letter.objects.exists()


@pytest.mark.parametrize(
    ("url", "server"),
    [
        ("smtp://relay", ("relay", 25, "", "", False, False)),
        ("smtp://a%40b:p%2Fw@relay:587/", ("relay", 587, "a@b", "p/w", True, False)),
        ("smtp+starttls://relay", ("relay", 587, "", "", True, False)),
        ("smtps://a:p@relay", ("relay", 465, "a", "p", False, True)),
    ],
)
def test_one_setting_names_the_server(monkeypatch, url, server):
    monkeypatch.setenv("SLOWPLAY_SMTP_URL", url)

    assert mail_settings.server() == server


@pytest.mark.parametrize("url", ["relay:25", "http://a:hunter2@relay:25", "smtp://a:hunter2/x@relay", "smtp://"])
def test_a_slip_in_that_setting_is_explained_without_its_password(monkeypatch, url):
    monkeypatch.setenv("SLOWPLAY_SMTP_URL", url)

    with pytest.raises(ImproperlyConfigured, match="must look like") as raised:
        mail_settings.server()

    assert "hunter2" not in str(raised.value)
