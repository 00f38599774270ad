"""A site full of made-up rated matches, for `rating_speed`."""

import json
import subprocess
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from accounts.models import User
from benchmarks.rating_worlds import simulated_matches
from foundation.db.bulk_writes import insert
from games.catalogue import OFFERINGS
from games.models import Match, Status
from ratings.engine.population import MATCHES_TO_ESTABLISH
from ratings.models import Ledger, Player, Rating, Result
from tests.harness.site import MANAGE

LABEL = "made-up"


def fill_site(matches: int, players: int) -> str:
    """Says which game it filled. A site that an earlier run filled is left as it is."""
    game = next(iter(OFFERINGS))
    call_command("migrate", verbosity=0)
    if not User.objects.exists():
        add_results(game, matches, players)
        # Apart, or the rebuild that is measured would inherit this one's peak of memory.
        subprocess.run([*MANAGE, "rebuild_ratings", game, "--verbosity", "0"], check=True)
    elif not Result.objects.filter(label=LABEL).exists():
        raise SystemExit("This database holds a real site. Give the benchmark an empty one.")
    vacuum()
    return game


def establish_everyone() -> int:
    """The longest leaderboard is one on which nobody is provisional. Says how long it is."""
    Rating.all_generations.filter(matches__lt=MATCHES_TO_ESTABLISH).update(matches=MATCHES_TO_ESTABLISH)
    vacuum()
    return Rating.objects.count()


def vacuum() -> None:
    """As autovacuum soon would, but in the middle of a measurement."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


@transaction.atomic
def add_results(game: str, matches: int, players: int) -> None:
    ledger, began = Ledger.objects.create(game=game), timezone.now() - timedelta(minutes=matches)
    add_copies(User(username=""), ["username", "folded_name"], ([f"p{number}"] * 2 for number in range(players)))
    add_copies(Player(), ["user_id"], User.objects.values_list("pk"))
    ids = dict(Player.objects.values_list("user__username", "pk"))
    match = Match(game=game, rules=1, per_turn=60, status=Status.FINISHED, rated=True, created_at=began)
    add_copies(match, ["id"], ([f"made-{number}"] for number in range(matches)))
    rows = (
        (
            f"made-{number}",
            connection.ops.adapt_datetimefield_value(began + timedelta(minutes=number)),
            json.dumps([ids[name] for name in played.players]),
            json.dumps(played.ranks),
        )
        for number, played in enumerate(simulated_matches(matches, players=players, spread=80, sizes=[4]))
    )
    add_copies(Result(ledger=ledger, label=LABEL), ["match_id", "played_at", "players", "ranks"], rows)


def add_copies(original: Model, columns: list[str], rows: Iterable[Sequence[Any]]) -> None:
    """Rows that differ from the original in these columns. Through the ORM, filling would outlast the benchmark."""
    fields = [field for field in original._meta.concrete_fields if field.column not in ("id", *columns)]
    same = [field.get_db_prep_save(getattr(original, field.attname), connection) for field in fields]
    names = [*columns, *(field.column for field in fields)]
    insert(type(original), names, [(*row, *same) for row in rows])
