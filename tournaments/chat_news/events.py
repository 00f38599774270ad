"""What a chat channel hears of tournaments. None of it comes from a deal."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Kind as AccountKind
from accounts.names import display_name
from games.boards import game_name
from games.queries.match_state import awaited_seats
from notifications.chat.news import CORRECTED_FOR, Audience, Kind, News
from notifications.notice_text import moment_in_words
from tournaments.chat_news import results
from tournaments.models import Entry, Fixture, Round, Status, Tournament
from tournaments.policy import access
from tournaments.queries import open_matches

SHORTEST_WAIT = timedelta(minutes=15)  # nobody is named in a round younger than this


def news_for(audience: Audience, now: datetime) -> list[News]:
    events = access.visible_to(None).filter(day=None)  # the daily deal would be news every day
    if audience.organiser_id:
        events = events.filter(organiser=audience.organiser_id)
    events = events.filter(Q(finished_at=None) | Q(finished_at__gte=now - CORRECTED_FOR))
    listed = list(events.defer("description").order_by("starts_at", "pk"))
    winners = _winners_of(events)  # second, so that every event that is listed as finished has its places
    found: list[News | None] = []
    for event in listed:
        with timezone.override(ZoneInfo(event.time_zone)):
            if event.status == Status.REGISTRATION:
                found.append(_entries(event, audience, now))
            elif event.status == Status.RUNNING:
                found += [_reopened(event, audience), *_of_the_round(event, audience, now)]
            elif event.status == Status.FINISHED:
                found.append(_result(event, winners[event.pk], audience))
            elif event.status == Status.CANCELLED:
                found.append(_cancelled(event, audience))
    return [news for news in found if news]


def _news(event: Tournament, subject: str, state: object, kind: Kind, text: str, **values: object) -> News:
    text %= {"event": _title(event), **values}
    return News(f"{subject}:{event.pk}", str(state), kind, _title(event), text, event.get_absolute_url())


def _title(event: Tournament) -> str:
    """Editions share a name, and a channel hears of two at once."""
    return f"{event.name} #{event.edition}" if event.edition else event.name


def _heard(audience: Audience, event: Tournament, subject: str) -> str | None:
    return audience.heard.get(f"{subject}:{event.pk}")


def _entries(event: Tournament, audience: Audience, now: datetime) -> News | None:
    state, start = int(event.starts_at.timestamp()), moment_in_words(event.starts_at)
    if _heard(audience, event, "start"):
        return _news(event, "start", state, Kind.START_MOVED, _("“%(event)s” now starts %(start)s."), start=start)
    if event.invitation_only or not (event.opens_at or now) <= now < (event.closes_at or event.starts_at):
        return None
    text = _("Entries are open for “%(event)s” (%(game)s). It starts %(start)s.")
    if event.in_person:
        text = _("Entries are open for “%(event)s” (%(game)s, in person). It starts %(start)s.")
    return _news(event, "start", state, Kind.ENTRIES_OPEN, text, game=game_name(event.game), start=start)


def _cancelled(event: Tournament, audience: Audience) -> News | None:
    if not any(subject.endswith(f":{event.pk}") for subject in audience.heard):
        return None
    return _news(event, "winner", "cancelled", Kind.CANCELLED, _("“%(event)s” is cancelled."))


def _of_the_round(event: Tournament, audience: Audience, now: datetime) -> list[News | None]:
    played = event.rounds.running().first()
    if played is None:
        return []
    return [_drawn(event, played, audience), _awaited(event, played, audience, now)]


def _round_name(event: Tournament, played: Round) -> str:
    values = {"event": _title(event), "stage": played.stage + 1, "number": played.number}
    if played.at_once:
        return _("“%(event)s”, all league rounds") % values
    if len(event.stages) > 1:
        return _("“%(event)s”, stage %(stage)s, round %(number)s") % values
    return _("“%(event)s”, round %(number)s") % values


def _drawn(event: Tournament, played: Round, audience: Audience) -> News:
    subject = f"round:{played.stage}:{played.number}"
    if _heard(audience, event, subject):
        text = _("%(round)s: the tables are drawn again, after a correction.")
    elif played.is_duplicate:
        text = _("%(round)s: the deals are ready to play.")
    else:
        text = _("%(round)s: the tables are drawn.")
    news = _news(event, subject, played.pk, Kind.ROUND_DRAWN, text, round=_round_name(event, played))
    path = reverse("tournaments:round", args=[event.pk, played.stage + 1, played.number])
    return replace(news, text=_with_limit(news.text, played), path=path)


def _with_limit(text: str, played: Round) -> str:
    if played.closes_by is None:
        return text
    limit = _("Play ends by %(end)s.") % {"end": moment_in_words(played.closes_by)}
    return f"{text} {limit}"


def _awaited(event: Tournament, played: Round, audience: Audience, now: datetime) -> News | None:
    """Once in a round. Not in a duplicate round, where nobody waits for another's move and the matches are sealed."""
    subject = f"awaits:{played.stage}:{played.number}"
    if _heard(audience, event, subject) == str(played.pk):
        return None
    if played.is_duplicate or event.paused_at or not _is_dragging(event, played, now):
        return None
    fixtures = open_matches.open_fixtures(event).filter(table__paused_at=None)
    if event.in_person:
        text = _("%(round)s: still waiting for the results of these tables: %(names)s.")
        names = [str(number) for number in sorted(set(fixtures.values_list("table__number", flat=True)))]
    else:
        text = _("%(round)s: still waiting for a move from %(names)s.")
        seats = awaited_seats().filter(match__in=fixtures.values("match")).exclude(kind=AccountKind.HOUSE)
        slow = seats.filter(clock_started__lte=(now - SHORTEST_WAIT).timestamp())
        names = [display_name(name) for name in sorted(set(slow.values_list("player__username", flat=True)))]
    if not names:
        return None
    values = {"round": _round_name(event, played), "names": results.some_of(names)}
    return _news(event, subject, played.pk, Kind.ROUND_AWAITS, text, **values)


def _is_dragging(event: Tournament, played: Round, now: datetime) -> bool:
    """In person, past its limit. Online, half of its time or matches are gone; with no limit, a turn's time."""
    age = now - (played.started_at or now)
    if age < SHORTEST_WAIT:
        return False
    if event.in_person:
        return played.ends_at is not None and played.ends_at < now
    time_left = played.ends_at - now if played.ends_at else timedelta(seconds=event.per_turn)
    if age > time_left:
        return True
    matches = Fixture.objects.filter(round__in=played.together()).count()
    return open_matches.open_fixtures(event).count() * 2 <= matches


def _winners_of(events: QuerySet[Tournament]) -> dict[str, list[Entry]]:
    winners = defaultdict(list)
    for entry in Entry.objects.winners().filter(tournament__in=events).select_related("player").order_by("pk"):
        winners[entry.tournament_id].append(entry)
    return winners


def _result(event: Tournament, winners: list[Entry], audience: Audience) -> News | None:
    assert event.finished_at is not None
    if not winners:
        if not Tournament.objects.filter(pk=event.pk, version=event.version).exists():
            return None  # it may have been reopened since it was read
        text = _("“%(event)s” is over, with no winner.")
    elif len(winners) > 1:
        text = _("“%(event)s” is over. First place is shared by %(names)s.")
    else:
        text = _("“%(event)s” is over. The winner is %(names)s.")
    names = results.some_of([display_name(entry.player.username) for entry in winners])
    news = _news(event, "winner", results.state_of(entry.pk for entry in winners), Kind.WINNER, text, names=names)
    return results.for_audience(news, event.finished_at, audience)


def _reopened(event: Tournament, audience: Audience) -> News | None:
    if _heard(audience, event, "winner") is None:
        return None
    text = _("“%(event)s” is not over after all. Its result is withdrawn, and play goes on.")
    return _news(event, "winner", results.WITHDRAWN, Kind.WINNER, text).as_correction()
