"""Staff name the site and write its welcome."""

from email import message_from_bytes, policy

import pytest
from allauth.account.models import EmailAddress
from django.core import mail
from django.db import connection
from django.utils import timezone

from foundation import this_site
from foundation.models import SiteIdentity
from notifications import outbox
from notifications.categories import Category
from notifications.delivery.timing import TIME_TO_ACT
from notifications.mail import letters, mail_channel
from slowplay import errors
from tests.games.boards.pages import client_of
from tests.harness.play import Api, person, staff

pytestmark = pytest.mark.django_db

NAME = "Ana & Bo's Club"
IN_A_PAGE = "Ana &amp; Bo&#x27;s Club"


def name_the_site(name=NAME, welcome=""):
    admin = client_of(staff())
    form = admin.get("/admin/foundation/siteidentity/")["Location"]
    assert admin.post(form, {"name": name, "welcome": welcome}).status_code == 302
    return admin


def test_the_name_replaces_the_softwares_on_every_kind_of_page():
    admin = name_the_site()

    for path in ("/", "/play/", "/offline/", "/nowhere/", "/admin/"):
        page = admin.get(path).text
        assert IN_A_PAGE in page, path
        assert "Slowplay" not in page, path
    assert admin.get("/manifest.webmanifest").json()["name"] == NAME


def test_an_error_page_has_the_name_without_asking_the_database(django_assert_num_queries):
    name_the_site().get("/")

    with django_assert_num_queries(0):
        assert IN_A_PAGE in errors.unavailable("/").text


def test_the_api_never_reads_the_name():
    api, queries = Api(person()), []
    with connection.execute_wrapper(lambda execute, sql, *more: queries.append(sql) or execute(sql, *more)):
        assert api.get("turns/").status_code == 200

    assert len(queries) > 0
    assert [query for query in queries if SiteIdentity._meta.db_table in query] == []


def test_visitors_and_newcomers_read_the_welcome():
    name_the_site(welcome="We meet on <Fridays>: https://example.org/map")

    for reader in (None, person()):
        assert '&lt;Fridays&gt;: <a href="https://example.org/map"' in client_of(reader).get("/").text


@pytest.mark.parametrize(
    ("typed", "name"),
    [('Bo\'s "Club", <1>\r\nBcc: x', 'Bo\'s "Club", <1> Bcc: x'), ("ชมรมไพ่แคง" * 4, "ชมรมไพ่แคง" * 4)],
    ids=["punctuation", "long thai"],
)
def test_notices_and_letters_come_from_the_name(typed, name, settings):
    settings.EMAIL_BACKEND = "notifications.mail.letters.OutboxBackend"
    name_the_site(typed)
    ana, now = person(email="ana@example.org"), timezone.now()
    EmailAddress.objects.create(user=ana, email=ana.email, verified=True, primary=True)

    outbox.queue(outbox.Notice("test", Category.EVENT_NEWS, "Hello"), [ana.pk], now)
    mail_channel.send_due(now + TIME_TO_ACT)
    client_of(None).post("/accounts/password/reset/", {"email": ana.email})
    letters.send_due(now + TIME_TO_ACT)

    notice, letter = (message_from_bytes(one.message().as_bytes(), policy=policy.default) for one in mail.outbox)
    assert notice["Subject"].strip() == f"[{name}] News of your tournament"
    assert letter["Subject"].strip() == f"Reset your {name} password"
    for sent in (notice, letter):
        [sender] = sent["From"].addresses
        assert sender.display_name.replace(" ", "") == name.replace(" ", "")  # Python's parser parts encoded words
        assert name in sent.get_body(["plain"]).get_content()


def test_a_sender_that_the_operator_chose_stays(settings):
    settings.DEFAULT_FROM_EMAIL = "Secretary <play@example.org>"

    assert this_site.mail_sender(NAME) == "Secretary <play@example.org>"
