"""A player's tournaments as an iCalendar feed, at a secret address."""

import re
import secrets
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Q
from django.utils.translation import gettext as _
from icalendar import Calendar, Event, Timezone, TimezoneStandard, vDuration

from accounts.models import User
from foundation import this_site
from tournaments.models import CalendarKey, Entry, EntryStatus, Round, RoundStatus, Status, Tournament

KEPT_AFTER_THE_END = timedelta(days=30)
MOST_TOURNAMENTS = 200
REFRESH = timedelta(hours=1)

_CONTROLS = re.compile(r"[\x00-\x1f\x7f]")


def key_of(user: User) -> str | None:
    return CalendarKey.objects.filter(user=user).values_list("key", flat=True).first()


def renew(user: User, now: datetime, replacing: str = "") -> None:
    """Make an address. One that exists is replaced only if it is the one named, so a repeat changes nothing."""
    fresh = {"key": secrets.token_urlsafe(24), "made_at": now}
    held, _is_new = CalendarKey.objects.get_or_create(user=user, defaults=fresh)
    if held.key == replacing:
        CalendarKey.objects.filter(user=user, key=replacing).update(**fresh)


def turn_off(users: list[User]) -> None:
    CalendarKey.objects.filter(user__in=users).delete()


def owner_of(key: str) -> User | None:
    found = CalendarKey.objects.select_related("user").filter(key=key, user__is_active=True).first()
    return found.user if found else None


def feed_of(user: User, now: datetime) -> bytes:
    """Starts, check-ins and round limits, in the current language."""
    calendar = Calendar()
    calendar.add("prodid", "-//Slowplay//Tournaments//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", _("%(site_name)s tournaments") % {"site_name": this_site.name()})
    calendar.add("refresh-interval", vDuration(REFRESH), {"value": "DURATION"})
    recent = Q(tournament__finished_at=None) | Q(tournament__finished_at__gt=now - KEPT_AFTER_THE_END)
    held = Entry.objects.holding().filter(recent, player=user, tournament__day=None).select_related("tournament")
    entries = {entry.tournament_id: entry for entry in held.order_by("-tournament__starts_at")[:MOST_TOURNAMENTS]}
    for entry in entries.values():
        for event in _beginning(entry, now):
            calendar.add_component(event)
    limited = Round.objects.filter(tournament__in=entries, status=RoundStatus.RUNNING, ends_at__isnull=False)
    own_rounds = limited.filter(fixtures__match__seats__player=user).only("tournament", "stage", "number", "ends_at")
    one_for_each = {played.tournament_id: played for played in own_rounds.distinct()}  # rounds at once share a limit
    for tournament_id, played in one_for_each.items():
        calendar.add_component(_round_limit(entries[tournament_id].tournament, played, now))
    if not calendar.subcomponents:
        calendar.add_component(_utc())
    content: bytes = calendar.to_ical()
    return content


def _utc() -> Timezone:
    """A time zone component, which shows nothing. RFC 5545 forbids a calendar with no component at all."""
    standard = TimezoneStandard()
    standard.add("dtstart", datetime.fromisoformat("1970-01-01T00:00"))  # a local time, so it has no zone
    standard.add("tzoffsetfrom", timedelta())
    standard.add("tzoffsetto", timedelta())
    zone = Timezone()
    zone.add("tzid", "UTC")
    zone.add_component(standard)
    return zone


def _beginning(entry: Entry, now: datetime) -> Iterator[Event]:
    tournament, waits = entry.tournament, entry.status == EntryStatus.WAITING
    title = _("%(event)s starts (you are on the waiting list)") if waits else _("%(event)s starts")
    start = _event(tournament, "start", title % {"event": tournament.shown_name}, now)
    start.add("dtstart", (tournament.started_at or tournament.starts_at).astimezone(UTC))
    start.add("status", "CANCELLED" if tournament.status == Status.CANCELLED else "TENTATIVE" if waits else "CONFIRMED")
    yield start
    if tournament.is_coming and tournament.check_in_opens_at:
        check_in = _event(tournament, "check-in", _("Check in for %(event)s") % {"event": tournament.shown_name}, now)
        check_in.add("dtstart", tournament.check_in_opens_at.astimezone(UTC))
        check_in.add("dtend", tournament.starts_at.astimezone(UTC))
        yield check_in


def _round_limit(tournament: Tournament, played: Round, now: datetime) -> Event:
    assert played.ends_at is not None
    title = _("Round %(number)s of %(event)s ends") % {"number": played.number, "event": tournament.shown_name}
    if tournament.stage_settings[played.stage].at_once:
        title = _("The league rounds of %(event)s end") % {"event": tournament.shown_name}
    event = _event(tournament, f"round-{played.pk}", title, now)
    event.add("dtstart", played.ends_at.astimezone(UTC))
    return event


def _event(tournament: Tournament, occasion: str, title: str, now: datetime) -> Event:
    event, url = Event(), settings.SITE_URL + tournament.get_absolute_url()
    event.add("uid", f"{tournament.pk}-{occasion}@{urlsplit(url).hostname}")
    event.add("dtstamp", now.astimezone(UTC))
    event.add("sequence", tournament.version)
    event.add("summary", _CONTROLS.sub(" ", title))
    event.add("description", url)
    event.add("url", url)
    event.add("transp", "TRANSPARENT")
    return event
