"""How soon the queue seats a crowd, and how long it keeps another writer waiting: python -m benchmarks.queue_pairing

The job runs in this process, on the tests' database: SLOWPLAY_TEST_DB=sqlite chooses SQLite.
"""

import argparse
import threading
import time
from datetime import datetime, timedelta
from random import Random
from statistics import median

from django.db import connection
from django.utils import timezone

from benchmarks.in_process import site_in_this_process

GAME = "pets"
BOTS_PER_OWNER = 5


def fill_queue(players: int, seats: int, now: datetime) -> dict[int, float]:
    """One in five is a bot, and one person in three takes outside bots. Returns each player's rating."""
    from accounts.models import Kind, User
    from games.catalogue import rules_of
    from matchmaking.models import Wish
    from ratings.ledger.players import players_of
    from ratings.models import Board, Ledger, Rating

    random = Random(1)
    bot_count = players // 5
    people = User.objects.bulk_create(User(username=f"person{number}") for number in range(players - bot_count))
    bots = User.objects.bulk_create(
        User(username=f"bot{number}", kind=Kind.BOT, owner=people[number // BOTS_PER_OWNER])
        for number in range(bot_count)
    )
    ratings = {user.pk: random.gauss(1500, 200) for user in people + bots}
    ledger, _is_new = Ledger.objects.get_or_create(game=GAME)
    known = {"ledger": ledger, "deviation": 60, "matches": 30, "board": Board.PEOPLE}
    known["last_day"] = now.timestamp() / 86_400
    Rating.objects.bulk_create(
        Rating(player_id=player, rating=ratings[user], **known) for user, player in players_of(set(ratings)).items()
    )
    since = now - timedelta(minutes=1)
    wish = {"game": GAME, "seats": seats, "per_turn": 86_400, "options": rules_of(GAME).settle(seats, {})}
    wish |= {"tables": 1, "wanted": 1, "keep": True, "made_at": since, "waiting_since": since}
    Wish.objects.bulk_create(Wish(player_id=user, outside_bots=random.random() < 1 / 3, **wish) for user in ratings)
    return ratings


def keep_writing(stop: threading.Event, waits: list[float]) -> None:
    """As the web process does with its pulse, but far more often."""
    from games.clocks import outages

    while not stop.wait(0.02):
        began = time.monotonic()
        outages.note_site_is_up(timezone.now())
        waits.append(time.monotonic() - began)
    connection.close()


def measure(players: int, seats: int) -> None:
    from games.models import Seat
    from matchmaking.tasks import run_queue

    ratings = fill_queue(players, seats, timezone.now())
    stop, waits = threading.Event(), []
    writer = threading.Thread(target=keep_writing, args=(stop, waits))
    writer.start()
    began, processor_began = time.monotonic(), time.process_time()
    while run_queue(timezone.now()):
        pass
    took, processor = time.monotonic() - began, time.process_time() - processor_began
    stop.set()
    writer.join()

    tables: dict[str, list[float]] = {}
    for match_id, player_id in Seat.objects.values_list("match_id", "player_id"):
        tables.setdefault(match_id, []).append(ratings[player_id])
    gap = median(max(table) - min(table) for table in tables.values())
    print(f"{connection.vendor}: {len(tables) * seats} of {players} players seated at {len(tables)} dealt tables")
    print(f"{took:.1f} s, of which {processor:.1f} s of this process's processor time")
    print(f"median gap between a table's best and worst: {gap:.1f} rating points")
    print(f"longest wait of another writer: {max(waits, default=0) * 1000:.0f} ms")
    began = time.monotonic()
    run_queue(timezone.now())
    print(f"a run while they all play: {(time.monotonic() - began) * 1000:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--seats", type=int, default=4)
    flags = parser.parse_args()
    with site_in_this_process():
        measure(flags.players, flags.seats)


if __name__ == "__main__":
    main()
