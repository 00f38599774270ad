"""Running a duplicate round: its deals, its late entrants and its end. The caller holds the tournament's lock."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from random import Random

from accounts.models import User
from accounts.players import house_bots
from foundation.ids import new_id
from foundation.jobs.hints import hint
from games.clocks.deadlines import NO_TURN_CLOCK
from games.models import Deal, Origin
from games.play import clock_changes
from games.setup import deals
from games.setup.start import Terms, start_matches
from tournaments import notices
from tournaments.director import forfeits, par
from tournaments.formats import duplicate
from tournaments.models import Fixture, Round, RoundDeal, RoundStatus, Table, Tournament
from tournaments.queries import duplicates, open_matches


def keep_open(tournament: Tournament, now: datetime) -> bool:
    """Do what a running duplicate round needs. Says whether it must stay open even with no match in play."""
    played = duplicates.running_round(tournament)
    if played is None:
        return False
    if played.has_time_left(now):
        _seat_late_entrants(tournament, played, now)
        if duplicates.runs_to_its_limit(tournament, played):
            return True
    _give_up_on_leavers(tournament, now)
    return duplicates.awaits_par(played)


def publish_deals(tournament: Tournament) -> None:
    """Publish the deals of every round that has ended, whether it was played, redrawn or cancelled."""
    if any(stage.is_duplicate for stage in tournament.stage_settings):
        sealed = RoundDeal.objects.filter(round__tournament=tournament, deal__published=False)
        deals.publish(sealed.exclude(round__status=RoundStatus.RUNNING).values_list("pk", flat=True))


def _seat_late_entrants(tournament: Tournament, played: Round, now: datetime) -> None:
    if played.stage > 0 or tournament.stage_settings[0].cut:
        return
    seated = set(played.field)
    entered = tournament.entries.entered().by_seed().values_list("pk", "player")
    late = {entry_id: player_id for entry_id, player_id in entered if entry_id not in seated}
    if not late:
        return
    tables = []
    for number, (entry_id, player_id) in enumerate(late.items(), len(played.field) + 1):
        slot = duplicate.table_for(entry_id, number).slot
        tables.append(Table(round=played, number=number, slot=slot, entries=[entry_id], players=[player_id]))
    Table.objects.bulk_create(tables, batch_size=1000)
    played.field += list(late)
    played.absent = [entry_id for entry_id in played.absent if entry_id not in late]
    played.save(update_fields=["field", "absent"])
    fill_pools(tournament, played)
    match_ids = start_tables(tournament, played, tables, now, new_id())
    if tournament.paused_at:  # from then, so that resuming moves their limit as far as the round's
        clock_changes.pause(match_ids, tournament.paused_at)
    notices.round_started(tournament, played, User.objects.filter(pk__in=late.values()), [], now)


def _give_up_on_leavers(tournament: Tournament, now: datetime) -> None:
    """Someone who withdraws keeps their deals, in case they come back, until the round waits for nobody else."""
    open_tables = Table.objects.filter(pk__in=open_matches.open_fixtures(tournament).values("table"))
    entered = set(tournament.entries.entered().values_list("pk", flat=True))
    leavers = []
    for [entry_id], [player_id] in open_tables.values_list("entries", "players"):
        if entry_id in entered:
            return
        leavers.append(player_id)
    forfeits.forfeit_seats(tournament, User.objects.filter(pk__in=leavers), now)


def fill_pools(tournament: Tournament, played: Round) -> None:
    """Make the deals that the round lacks. A pool that is sized to the field grows as late entrants come."""
    stage = tournament.stage_settings[played.stage]
    lacking = duplicate.pool_of(stage, len(played.field)) - played.deals.filter(number=1).count()
    made = []
    for number, seating in enumerate(duplicate.seatings(0, stage), 1):
        for _ in range(lacking):
            made.append(RoundDeal(deal=Deal(), round=played, number=number, seat=seating.index(0)))
    Deal.objects.bulk_create([one.deal for one in made], batch_size=1000)
    RoundDeal.objects.bulk_create(made, batch_size=1000)


def start_tables(
    tournament: Tournament, played: Round, tables: Sequence[Table], now: datetime, shuffle: str
) -> list[str]:
    """Gives the matches' ids. Tables that are started with the same secret `shuffle` use the deals evenly."""
    stage = tournament.stage_settings[played.stage]
    players = User.objects.in_bulk([table.players[0] for table in tables])
    house = house_bots(stage.rivals, stage.table_size)  # one to spare, since a house bot may be an entrant
    pools = _shuffled_pools(played, shuffle)
    fixtures, lineups, deal_ids = [], [], []
    for table in tables:
        [entry_id], player = table.entries, players[table.players[0]]
        rivals = [bot for bot in house if bot != player]
        for number, seating in enumerate(duplicate.seatings(entry_id, stage), 1):
            fixtures.append(Fixture(table=table, round=played, number=number, entries=seating))
            lineups.append([player if sitter == entry_id else rivals[-sitter - 1] for sitter in seating])
            pool = pools[number]
            deal_ids.append(pool[table.number % len(pool)])
    terms = Terms(
        tournament.game,
        tournament.options,
        NO_TURN_CLOCK,
        origin=Origin.TOURNAMENT,
        allows_orders=tournament.allows_orders,
        ends_at=played.ends_at,
    )
    for fixture, match in zip(fixtures, start_matches(terms, lineups, now, deal_ids=deal_ids), strict=True):
        fixture.match = match
    Fixture.objects.bulk_create(fixtures, batch_size=1000)
    if played.deals.filter(pk__in=set(deal_ids), par={}, wake_at=None).update(wake_at=now):
        hint(par.JOB)
    return [fixture.match_id for fixture in fixtures]


def _shuffled_pools(played: Round, shuffle: str) -> dict[int, list[str]]:
    """Each number's deals, in an order that nobody can foresee."""
    pools = defaultdict(list)
    for number, deal_id in played.deals.order_by("pk").values_list("number", "pk"):
        pools[number].append(deal_id)
    random = Random(shuffle)
    for pool in pools.values():
        random.shuffle(pool)
    return pools
