"""A ledger as a results file."""

from collections.abc import Iterator, Sequence

from django.core.cache import cache
from django.db.models import Max

from accounts.models import User
from accounts.names import fold
from foundation.db.batches import batches
from foundation.spreadsheets import name_key
from ratings.files import PastMatch, results_chunks
from ratings.ledger.players import names_of
from ratings.ledger.replay import stored_links
from ratings.models import Ledger, Result

NAMESAKE = " (imported)"
LARGE_FILE = 500_000  # bytes
SECONDS_TO_KEEP = 60


def exported_file(ledger: Ledger) -> bytes:
    """A large file is kept until the ledger changes, but only briefly, because it holds names."""
    key = f"ledger-file:{ledger.game}"
    version = ledger.amendments, ledger.results.aggregate(last=Max("pk"))["last"]
    kept_version, content = cache.get(key, (None, b""))
    if kept_version != version:
        content = b"".join(export_ledger(ledger.game))
        if len(content) > LARGE_FILE:
            cache.set(key, (version, content), SECONDS_TO_KEEP)
    return bytes(content)


def export_ledger(game: str) -> Iterator[bytes]:
    """The results that count, as a file on which `slowplay rate` gives the site's ratings."""
    counted = Result.objects.filter(ledger=game, exclusion="", over_limit=False).order_by("played_at", "pk")
    rows = list(counted.values_list("label", "played_at", "players", "ranks", "length"))
    names = exported_names([row[2] for row in rows])
    return results_chunks(
        PastMatch(label, at, tuple(names[player] for player in players), tuple(ranks), length=length)
        for label, at, players, ranks, length in rows
    )


def exported_names(tables: Sequence[Sequence[int]]) -> dict[int, str]:
    """A linked name goes by its account. One that only shares an account's name is marked, to keep the two apart."""
    links, seated = stored_links(), {player for table in tables for player in table}
    names = names_of(links.get(player, player) for player in seated)
    taken = {
        name_key(username)
        for batch in batches(fold(name) for name, has_account in names.values() if not has_account)
        for username in User.objects.filter(folded_name__in=batch).values_list("username", flat=True)
    }
    spelled = {
        player: name + NAMESAKE if not has_account and name_key(name) in taken else name
        for player, (name, has_account) in names.items()
    }
    return {player: spelled[links.get(player, player)] for player in seated}
