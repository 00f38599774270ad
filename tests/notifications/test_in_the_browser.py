"""The installable page, against a real server with real workers."""

import json

from axe_playwright_python.sync_playwright import Axe
from django.db.models import Q

from notifications.models import QueuedNotice, Subscription
from tests.harness.play import bot, start
from tests.harness.servers import wait_until
from tests.notifications.scenes import reader
from tests.notifications.servers import Device

WORKER_IS_READY = "navigator.serviceWorker.ready.then((registration) => registration.scope)"
# The tests' Chromium has no push service, so it is given a subscription; nothing is ever sent to it.
SUBSCRIBING = """
    Object.defineProperty(Notification, "permission", { value: "granted" });
    Notification.requestPermission = async () => "granted";
    const { endpoint, ...keys } = %s;
    const subscription = { endpoint, toJSON: () => ({ endpoint, keys }) };
    PushManager.prototype.getSubscription = async () => (sessionStorage.subscribed ? subscription : null);
    PushManager.prototype.subscribe = async () => (sessionStorage.subscribed = "yes") && subscription;
"""


def test_the_site_is_installable_and_has_a_page_for_no_connection(visit, live_site):
    page = visit(reader("Offline-Olga"), "/notices/")
    assert page.evaluate(WORKER_IS_READY) == f"{live_site.url}/"
    assert page.context.new_cdp_session(page).send("Page.getAppManifest")["errors"] == []

    page.context.set_offline(True)
    page.goto("/notices/")

    assert page.inner_text("h1") == "No connection"
    assert "Olga" not in page.content()


def test_the_service_worker_shows_a_push(visit, live_site):
    page = visit(None, "/offline/", permissions=["notifications"])
    page.goto("/accounts/login/")
    page.evaluate(WORKER_IS_READY)
    devtools, registrations = page.context.new_cdp_session(page), []
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    devtools.send("ServiceWorker.enable")
    wait_until(lambda: page.evaluate("1") and registrations, "the registration")
    data = json.dumps({"title": "Your turn", "body": "Move.", "path": "/x/", "tag": "your_turn", "silent": True})

    push = {"origin": live_site.url, "registrationId": registrations[0]["registrationId"], "data": data}
    devtools.send("ServiceWorker.deliverPushMessage", push)

    shown = "async () => (await (await navigator.serviceWorker.ready).getNotifications()).map((n) => [n.title, n.data])"
    assert wait_until(lambda: page.evaluate(shown), "the notification") == [["Your turn", "/x/"]]


def test_push_is_turned_on_and_off_by_clicking(visit):
    ann = reader()
    page = visit(ann, "/offline/", viewport={"width": 360, "height": 740})
    page.add_init_script(SUBSCRIBING % json.dumps(Device("https://push.invalid/unused").form))
    page.goto("/notices/")

    page.get_by_role("button", name="Turn on for this device").click()
    page.locator("#stop-push").wait_for()
    assert Subscription.objects.filter(user=ann).count() == 1
    assert [fault["id"] for fault in Axe().run(page).response["violations"]] == []

    page.get_by_role("button", name="Turn off", exact=True).click()
    page.locator("#start-push").wait_for()
    assert not Subscription.objects.filter(user=ann).exists()


def test_looking_at_the_board_withdraws_the_notice_of_the_turn(visit):
    ann = reader()
    match = start("wriggle", [ann, bot()])
    pending = QueuedNotice.objects.filter(Q(is_new=True) | Q(deliveries__channel="mail"), user=ann)
    assert pending.exists()

    page = visit(ann, match.get_absolute_url())

    wait_until(lambda: page.evaluate("1") and not pending.exists(), "the notice to be withdrawn", seconds=60)


def test_the_workers_print_mail_when_no_server_is_set(visit, live_site):
    address = reader().emailaddress_set.get().email
    page = visit(None, "/accounts/password/reset/")

    page.get_by_label("Email address").fill(address)
    page.keyboard.press("Enter")
    page.wait_for_url("**/reset/done/")  # Chromium can hang if it is closed while a page loads
    page.evaluate(WORKER_IS_READY)

    wait_until(lambda: "/accounts/password/reset/key/" in live_site.output, "the letter")
    assert f"To: {address}" in live_site.output
