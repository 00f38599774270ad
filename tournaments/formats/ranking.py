"""A stage's table, the cut to the next stage, and the event's places."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from tournaments.formats import duplicate, elimination, group_cut, league
from tournaments.formats.scoring import RoundPoints, Sheets, measure, points_per_round, score_sheets
from tournaments.formats.table_results import POINT, Finish, finishes
from tournaments.formats.values import Event, Pairing, Player


class Standing(Struct, frozen=True):
    """One row. `points` is the sum of `lines` and `adjustment`.

    `split` names what puts this row ahead of the next: `points`, a tie-break, `group_rank`, `points_per_round`,
    `bracket` (went further), `table_place` (went out in the same round, better placed), `stage` (reached a later one),
    `seed` (for a bracket's first place) or `disqualified` (the next row is). It is None if the two share the place, and
    in the last row.
    """

    player: Player
    rank: int
    points: float
    tiebreaks: dict[str, float]  # in the order applied; higher is better, but for `seed`
    split: str | None
    stage: int | None  # whose figures these are; None for an entrant who has been in none
    seed: int
    adjustment: float = 0
    lines: tuple[RoundPoints, ...] = ()
    group: int | None = None  # from 1, in a league of several groups
    group_rank: int | None = None
    points_per_round: float | None = None  # orders those who have the same place in different groups

    @property
    def margin(self) -> float | None:
        """In a duplicate stage: how far luck may have moved `points`, either way."""
        return duplicate.margin([deal for line in self.lines for deal in line.deals])


# What a row is sorted by, lowest first, each value with its name.
Key = tuple[tuple[str, float], ...]
Unranked = tuple[list[Standing], dict[Player, Key]]


def field_of(event: Event, stage: int) -> list[Player]:
    """Who belongs to a stage, in its seed order. For one that has not begun: who would, as things stand."""
    rounds, settings, active = event.rounds_of(stage), event.stages[stage], event.active
    if not rounds:
        return _qualifiers(event, stage)
    field = dict.fromkeys(player for played in rounds for player in (*played.field, *played.present))
    if stage == 0 and not settings.is_bracket and not settings.cut and event.rounds[-1].stage == 0:
        field.update(dict.fromkeys(one.id for one in event.entrants if one.id in active))
    return list(field)


def _qualifiers(event: Event, stage: int) -> list[Player]:
    """Who would make a stage's cut as things stand, in its seed order."""
    settings, active = event.stages[stage], event.active
    if stage == 0:
        return [one.id for one in event.entrants if one.id in active][: settings.cut]
    rows = [row for row in standings(event, stage - 1) if row.player in active]
    if event.stages[stage - 1].groups == 1 or not event.evens_out_groups:
        return [row.player for row in rows][: settings.cut]
    # Places within a group are counted again, because some are shared and some players have left.
    rows.sort(key=lambda row: (-(row.points_per_round or 0), _points_key(row), row.seed))
    groups: dict[int | None, list[Standing]] = {}
    for row in sorted(rows, key=lambda row: (row.group_rank or 0, row.seed)):
        groups.setdefault(row.group, []).append(row)
    members = [[row.player for row in group] for group in groups.values()]
    return group_cut.seeds(settings, members, [row.player for row in rows])


def standings(event: Event, stage: int | None = None) -> list[Standing]:
    """One stage's table, best first, or with no `stage` the whole event's, in which every entrant has a place.

    Only finished tables count. A stage's table rests on its results and adjustments, so leaving later cannot alter it.
    The event's puts those who reached a later stage first, and the disqualified last.
    """
    return _overall(event) if stage is None else _ranked(*_stage_rows(event, stage))


def _stage_rows(event: Event, stage: int) -> Unranked:
    field, settings = field_of(event, stage), event.stages[stage]
    sheets = score_sheets(event, stage, field)
    if settings.is_bracket:
        reached = elimination.progress(event, stage, field).items()
        rows = [_row(player, stage, sheets, {}) for player in field]
        keys: dict[Player, Key] = {}
        for player, (far, place) in reached:
            keys[player] = (("bracket", -far), ("table_place", place))
        return rows, _with_one_winner(event, rows, keys)
    if settings.groups == 1:
        return _points_rows(field, stage, sheets, settings.tiebreaks)
    return _across_groups(event, stage, league.groups_of(event, stage, field), sheets)


def _with_one_winner(event: Event, rows: list[Standing], keys: dict[Player, Key]) -> dict[Player, Key]:
    """If several went furthest in a bracket and none of them can play on, the best seed is first."""
    best = min(keys.values(), default=())
    leaders = [row for row in rows if keys[row.player] == best]
    are_out_of_a_bracket = dict(best).get("table_place", 0) > 0
    if len(leaders) < 2 or not are_out_of_a_bracket or event.scoring_version == 1:
        return keys
    best_seed = min(row.seed for row in leaders)
    return keys | {row.player: (*best, ("seed", row.seed != best_seed)) for row in leaders}


def table_result(event: Event, stage: int, table: Pairing) -> list[Finish]:
    """A table's result so far, best first, with what split each player from the next."""
    return finishes(table, {player: seed for seed, player in enumerate(field_of(event, stage))})


def _row(player: Player, stage: int, sheets: Sheets, tiebreaks: dict[str, float]) -> Standing:
    sheet = sheets[player]
    points, adjustment = sheet.points / POINT, sheet.adjustment / POINT
    return Standing(player, 0, points, tiebreaks, None, stage, sheet.seed, adjustment, tuple(sheet.lines))


def _points_key(row: Standing) -> Key:
    return (("points", -row.points), *((n, value if n == "seed" else -value) for n, value in row.tiebreaks.items()))


def _points_rows(players: Sequence[Player], stage: int, sheets: Sheets, names: Sequence[str]) -> Unranked:
    values = measure(players, sheets, ("points", *names))
    rows = [_row(player, stage, sheets, dict(zip(names, values[player][1:], strict=True))) for player in players]
    return rows, {row.player: _points_key(row) for row in rows}


def _across_groups(event: Event, stage: int, groups: list[list[Player]], sheets: Sheets) -> Unranked:
    """Every group's winner comes before any runner-up, and so on."""
    rows = []
    keys: dict[Player, Key] = {}
    for group, members in enumerate(groups, 1):
        averages = points_per_round(members, sheets) if event.evens_out_groups else {}
        for row in _ranked(*_points_rows(members, stage, sheets, event.stages[stage].tiebreaks)):
            average = averages.get(row.player)
            rows.append(replace(row, group=group, group_rank=row.rank, points_per_round=average))
            keys[row.player] = (("group_rank", row.rank), ("points_per_round", -(average or 0)), *_points_key(row))
    return rows, keys


def _ranked(rows: list[Standing], keys: Mapping[Player, Key]) -> list[Standing]:
    rows = sorted(rows, key=lambda row: (keys[row.player], row.seed))
    ranked: list[Standing] = []
    for at, row in enumerate(rows):
        key, following = keys[row.player], keys[rows[min(at + 1, len(rows) - 1)].player]
        split = next((mine[0] for mine, theirs in zip(key, following, strict=False) if mine != theirs), None)
        rank = ranked[-1].rank if ranked and ranked[-1].split is None else at + 1
        ranked.append(replace(row, rank=rank, split=split))
    return ranked


def _overall(event: Event) -> list[Standing]:
    latest = event.rounds[-1].stage if event.rounds else 0
    rows = {one.id: Standing(one.id, 0, 0, {}, None, None, seed) for seed, one in enumerate(event.entrants, 1)}
    keys: dict[Player, Key] = dict.fromkeys(rows, (("stage", 1),))
    for stage in range(latest + 1):
        stage_rows, stage_keys = _stage_rows(event, stage)
        rows.update((row.player, row) for row in stage_rows)
        keys.update((player, (("stage", -stage), *key)) for player, key in stage_keys.items())
    barred = {one.id for one in event.entrants if one.status == "disqualified"}
    keys = {player: (("disqualified", player in barred), *key) for player, key in keys.items()}
    unranked = list(rows.values())
    return _ranked(unranked, _with_one_winner(event, unranked, keys))
