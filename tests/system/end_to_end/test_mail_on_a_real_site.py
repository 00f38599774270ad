"""An invitation and what follows it, through real workers, PostgreSQL, Redis and an SMTP server that demands TLS."""

import re
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from aiosmtpd.smtp import AuthResult

from tests.harness.servers import wait_until
from tests.harness.site import Site
from tests.notifications.servers import Smtp, certificate

ADDRESS = "ana@example.org"


@pytest.fixture
def smtp(tmp_path):
    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=given == (b"club", b"p/ss"), handled=False)

    tls = certificate(tmp_path / "tls.pem")
    server = Smtp().start(tls_context=tls, require_starttls=True, auth_required=True, authenticator=check)
    yield server
    server.stop()


@pytest.fixture
def site(tmp_path, smtp, migrated_postgres_url, redis_server):
    site = Site(
        tmp_path / "home",
        DATABASE_URL=migrated_postgres_url,
        REDIS_URL=redis_server.url,
        SLOWPLAY_SMTP_URL=f"smtp://club:p%2Fss@127.0.0.1:{smtp.port}",
        SLOWPLAY_MAIL_FROM="Club <play@example.org>",
        SSL_CERT_FILE=str(tmp_path / "tls.pem"),
    ).start()
    yield site
    assert site.stop() == 0
    assert " ERROR " not in site.output


def text_of(mail):
    return mail.get_body("plain").get_content()


def mail_with(smtp, words):
    [mail] = wait_until(lambda: [mail for mail in smtp.mails if words in text_of(mail)], f"a mail with {words!r}")
    assert (mail["From"], mail["To"]) == ("Club <play@example.org>", ADDRESS)
    return mail


def link_in(mail):
    return re.search(r"http\S+", text_of(mail))[0]


def submit(browser, url, **fields):
    return browser.post(url, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"], **fields}).raise_for_status()


def test_a_stranger_is_invited_signs_up_enters_hears_of_her_round_and_unsubscribes(site, smtp):
    staff = site.api(*site.tokens("boss", "--staff"))
    plan = {
        "name": "Cúp mùa đông",
        "game": "pets",
        "starts_at": (datetime.now(UTC) + timedelta(days=1)).isoformat(),
        "stages": [{"format": "swiss", "table_size": 2, "rounds": 1}],
        "clock": {"per_turn": 60},
        "invitation_only": True,
    }
    event = f"tournaments/{staff.post('tournaments/', json=plan).raise_for_status().json()['id']}/"
    staff.post(f"{event}entries/", json={"player": "house:easy"}).raise_for_status()

    staff.post(f"{event}roster/", files={"file": ("roster.csv", f"Ana, {ADDRESS}")}).raise_for_status()
    invitation = link_in(mail_with(smtp, "boss invites you to play in “Cúp mùa đông”"))

    with httpx.Client(base_url=site.url, follow_redirects=True, trust_env=False, timeout=90) as browser:
        assert "Cúp mùa đông" in browser.get(invitation).text
        submit(browser, "/accounts/signup/", username="ana", email=ADDRESS, password1="eels in a basket")
        assert "You are invited" in browser.get(invitation).text
        entered = submit(browser, f"/{event}enter/", invitation=invitation.rpartition("=")[2])
        assert "You are entered" in entered.text
        assert "We cannot reach you" not in entered.text  # the link has confirmed her address

        submit(browser, "/accounts/password/reset/", email=ADDRESS)
        assert link_in(mail_with(smtp, "/password/reset/key/")).startswith(site.url)

        staff.post(f"{event}start/", json={}).raise_for_status()
        round_mail = mail_with(smtp, "Round 1 of “Cúp mùa đông” has started")

        one_click = {"List-Unsubscribe": "One-Click"}
        httpx.post(round_mail["List-Unsubscribe"].strip("<> "), data=one_click, trust_env=False).raise_for_status()
        assert "You get no notices by email" in browser.get("/notices/").text

    assert len(smtp.mails) == 3
