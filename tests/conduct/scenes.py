"""Short ways to play badly, and to use the staff's pages."""

import re

from django.utils import timezone

from conduct import scanning
from games.play import forfeits
from games.referee import resolving
from ratings.ledger import intake
from tests.harness.play import start


def throw(loser, winner, times=1, rated=True):
    """Matches that the loser resigns without a move."""
    matches = [start("wriggle", [loser, winner], rated=rated) for _ in range(times)]
    for match in matches:
        forfeits.resign(match.pk, loser, timezone.now())
    resolving.resolve_moves(timezone.now())
    return matches


def look_for_patterns():
    intake.record_due(timezone.now())
    while scanning.scan(timezone.now()):
        pass


def ticked_on(page):
    return re.findall(r'name="void" value="(\w+)" checked', page.text)


def previewed(boss, url, **form):
    """The preview, and the form that its button would send."""
    page = boss.post(url, form | {"preview": ""})
    return page, form | {"previewed": page.context["previewed"], "confirm": "", "csrfmiddlewaretoken": "of this page"}


def ban_on_the_page(boss, url, **form):
    page, confirmation = previewed(boss, url, **form)
    assert boss.post(url, confirmation).status_code == 302
    return page
