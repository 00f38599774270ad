"""Time zones: which there are, and which one the browser says it is in."""

from collections import Counter
from functools import cache
from importlib.resources import files
from zoneinfo import available_timezones

from django.http import HttpRequest

COOKIE = "time_zone"  # set by static/accounts/zone.js


@cache
def known_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def zone_of_browser(request: HttpRequest) -> str:
    """The time zone that the browser reported, or "" if it has not."""
    zone = request.COOKIES.get(COOKIE, "")
    return zone if zone in known_zones() else ""


def zone_choices(current: str) -> list[tuple[str, str]]:
    """Time zones by country, which people know better than a zone's city.

    An outdated zone name is offered only to someone who already uses it.
    """
    labels = _labels() | {"UTC": "UTC"}
    if current and current not in labels:
        labels[current] = labels.pop(_renamed().get(current, current), current)
    return sorted(labels.items(), key=lambda choice: choice[1])


@cache
def _labels() -> dict[str, str]:
    countries = {row[0]: row[1] for row in _rows("iso3166.tab", "\t")}
    zones = {row[2]: countries[row[0]] for row in _rows("zone.tab", "\t") if row[2] in known_zones()}
    in_country = Counter(zones.values())
    return {zone: name if in_country[name] == 1 else f"{name}: {_city(zone)}" for zone, name in zones.items()}


@cache
def _renamed() -> dict[str, str]:
    """Browsers still say Asia/Saigon for Asia/Ho_Chi_Minh."""
    return {row[2]: row[1] for row in _rows("tzdata.zi", " ") if row[0] == "L"}


def _city(zone: str) -> str:
    return zone.rpartition("/")[2].replace("_", " ")


def _rows(name: str, between: str) -> list[list[str]]:
    lines = files("tzdata.zoneinfo").joinpath(name).read_text("utf-8").splitlines()
    return [line.split(between) for line in lines if not line.startswith("#")]
