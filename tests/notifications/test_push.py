import json
from base64 import urlsafe_b64decode
from datetime import time

import pytest
from django.urls import reverse
from py_vapid import Vapid

from notifications.models import Delivery, Subscription
from notifications.push import push_channel, subscriptions
from tests.harness.play import person
from tests.notifications.scenes import NOON, minutes, tell
from tests.notifications.servers import Device, PushService

pytestmark = pytest.mark.django_db

DUE = NOON + minutes(1)


@pytest.fixture
def service(settings, tmp_path, monkeypatch):
    server = PushService(tmp_path / "tls.pem")
    settings.PUSH_HOSTS = [server.host]
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "tls.pem"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.stop()


def subscribed(user, service, name="phone"):
    device = Device(f"https://{service.host}/{name}")
    subscriptions.subscribe(user, **device.form, now=NOON)
    return device


@pytest.mark.slow
def test_gathered_notices_reach_each_device_encrypted_and_signed(service):
    ann = person()
    devices = {f"/{name}": subscribed(ann, service, name) for name in ("phone", "laptop")}
    tell(ann, "First.", deadline=DUE + minutes(10))
    tell(ann, "Second.", deadline=DUE + minutes(60))

    push_channel.send_due(DUE)
    push_channel.send_due(DUE + minutes(10))

    assert sorted(request.path for request in service.requests) == sorted(devices)
    for request in service.requests:
        shown = devices[request.path].read(request)
        assert (shown["body"], shown["path"], shown["silent"]) == ("First.\nSecond.", "/events/1/", False)
        assert request.headers["TTL"] == "3600"
        assert request.headers["Authorization"].endswith(f"k={subscriptions.public_key()}")
        assert Vapid.verify(request.headers["Authorization"])


def test_a_push_that_cannot_wait_for_quiet_hours_to_end_is_silent(service):
    ann = person(quiet_from=time(11), quiet_until=time(16))
    device = subscribed(ann, service)
    tell(ann, deadline=NOON + minutes(120))

    push_channel.send_due(DUE)

    assert device.read(service.requests[0])["silent"]


def test_control_and_direction_characters_reach_no_device(service):
    ann = person()
    device = subscribed(ann, service)
    tell(ann, "Tea\x1b \u202eand cake")

    push_channel.send_due(DUE)

    assert device.read(service.requests[0])["body"] == "Tea and cake"


def test_long_notices_still_fit_in_a_push(service):
    ann = person()
    subscribed(ann, service)
    for number in range(5):
        tell(ann, f"{number}" + "🐈ก่" * 2000)

    push_channel.send_due(DUE)

    assert len(service.requests[0].body) <= 4096


@pytest.mark.parametrize(
    ("status", "kept", "tried_again"),
    [
        (404, False, False),
        (410, False, False),
        (406, True, True),
        (429, True, True),
        (503, True, True),
        (307, True, False),
    ],
)
def test_what_follows_each_answer_and_no_redirect_is_followed(service, status, kept, tried_again):
    ann = person()
    subscribed(ann, service)
    tell(ann)
    service.status = status

    push_channel.send_due(DUE)

    assert len(service.requests) == 1
    assert Subscription.objects.exists() == kept
    assert Delivery.objects.filter(channel="push").exists() == tried_again


@pytest.mark.parametrize(
    ("details", "urgency"),
    [({}, "normal"), ({"deadline": NOON + minutes(60)}, "high"), ({"act_by": NOON + minutes(60)}, "high")],
)
def test_only_a_notice_with_a_time_to_meet_may_wake_a_sleeping_phone(service, details, urgency):
    ann = person()
    subscribed(ann, service)
    tell(ann, **details)

    push_channel.send_due(DUE)

    assert service.requests[0].headers["Urgency"] == urgency


@pytest.mark.parametrize(
    ("header", "wait"), [("600", 10), ("Mon, 04 Mar 2030 12:11:00 GMT", 10), ("9" * 400, 1440), ("soon", 0.5)]
)
def test_a_service_is_left_alone_for_as_long_as_it_asks_even_by_later_notices(service, header, wait):
    ann = person()
    subscribed(ann, service)
    tell(ann)
    service.status, service.retry_after = 406, header
    push_channel.send_due(DUE)
    service.status = 201
    assert Delivery.objects.get(channel="push").send_at == DUE + minutes(wait)

    if wait > 1:
        tell(ann, "Later.", DUE)
        push_channel.send_due(DUE + minutes(1))
    assert len(service.requests) == 1

    push_channel.send_due(DUE + minutes(wait))
    assert len(service.requests) == 2


@pytest.mark.parametrize(
    ("sender", "site", "subject"),
    [
        ("Club <play@club.org>", "https://play.club.org", "mailto:play@club.org"),
        ("play@localhost", "https://play.club.org:8443", "https://play.club.org"),
        ("play@nas.local", "https://nas.local", push_channel.NO_CONTACT),
        ("play@localhost", "http://127.0.0.1:8000", push_channel.NO_CONTACT),
    ],
)
def test_the_vapid_subject_is_at_a_public_domain(service, settings, sender, site, subject):
    settings.DEFAULT_FROM_EMAIL, settings.SITE_URL = sender, site
    ann = person()
    subscribed(ann, service)
    tell(ann)

    push_channel.send_due(DUE)

    claims = service.requests[0].headers["Authorization"].split(".")[1]
    assert json.loads(urlsafe_b64decode(claims + "=="))["sub"] == subject


@pytest.mark.parametrize(
    "host",
    [
        "fcm.googleapis.com",
        "jmt17.google.com",
        "updates.push.services.mozilla.com",
        "web.push.apple.com",
        "wns2-par02p.notify.windows.com",
    ],
)
def test_the_services_of_the_usual_browsers_are_known(host):
    assert subscriptions.is_known_service(f"https://{host}/fcm/send/a:b")


def test_a_push_waits_for_a_service_that_is_down(service):
    ann = person()
    subscribed(ann, service)
    tell(ann)
    service.stop()

    push_channel.send_due(DUE)

    assert Delivery.objects.get(channel="push").failures == 1


def test_a_service_that_was_taken_off_the_list_gets_nothing(service, settings):
    ann = person()
    subscribed(ann, service)
    tell(ann)
    settings.PUSH_HOSTS = []

    push_channel.send_due(DUE)

    assert service.requests == []


@pytest.mark.parametrize(
    ("endpoint", "is_known"),
    [
        ("https://push.example/send/a:b-c_d", True),
        ("https://push.example:443/w/?token=a%2Bb%3d", True),
        ("https://eu.wild.example/a", True),
        ("http://push.example/a", False),
        ("https://push.example:8443/a", False),
        ("https://push.example.other.example/a", False),
        ("https://notwild.example/a", False),
        ("https://push.example@other.example/a", False),
        ("https://other.example\\.wild.example/a", False),
        ("https://push.example/a\n", False),
        ("https://push.example/" + "a" * 2000, False),
    ],
)
def test_only_listed_hosts_over_https_are_push_services(settings, endpoint, is_known):
    settings.PUSH_HOSTS = ["push.example", "*.wild.example"]

    assert subscriptions.is_known_service(endpoint) == is_known


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"endpoint": "https://other.example/a"}, "does not send to"), ({"p256dh": "A" * 87}, "cannot be read")],
)
def test_a_bad_subscription_is_refused_with_its_cause(service, client, change, cause):
    client.force_login(person())

    page = client.post(
        reverse("notifications:start-push"), Device(f"https://{service.host}/a").form | change, follow=True
    )

    assert cause in page.text
    assert not Subscription.objects.exists()


def test_signing_out_stops_push_to_that_browser_alone(service, client):
    ann = person()
    subscribed(ann, service, "phone")
    client.force_login(ann)
    client.post(reverse("notifications:start-push"), Device(f"https://{service.host}/library").form)
    assert Subscription.objects.count() == 2

    client.post(reverse("account_logout"))

    assert Subscription.objects.get().endpoint.endswith("/phone")


def test_a_user_keeps_their_ten_newest_browsers(service):
    ann = person()
    for number in range(11):
        subscribed(ann, service, number)

    assert sorted(int(s.endpoint.rpartition("/")[2]) for s in Subscription.objects.all()) == list(range(1, 11))
