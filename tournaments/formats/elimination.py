"""Moves players through a bracket. Where the tables that were played differ from the plan, they count."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from tournaments.formats.seats import Clashes, SeatHistory, keep_apart
from tournaments.formats.shapes import Node, plan
from tournaments.formats.table_results import finishes
from tournaments.formats.values import Bye, Draw, Event, Pairing, Player, Reason, Source


class BracketTable(Struct, frozen=True):
    """A table or bye as it is drawn, played or not. `round` is where it is planned; draw it in that column."""

    slot: str
    round: int
    sources: tuple[Source, ...]
    advance: int
    players: tuple[Player | None, ...]  # as seated; before that one for each source, None where unknown or empty
    finishers: tuple[Player, ...] | None  # best first, once decided by play or by walkover


class Walk:
    """Who stands where in one stage's bracket."""

    def __init__(self, event: Event, stage: int, field: Sequence[Player]) -> None:
        rounds = event.rounds_of(stage)
        self.starters = (rounds[0].field or rounds[0].present) if rounds else field
        self.seeds = {player: seed for seed, player in enumerate(field)}
        self.nodes = {node.slot: node for node in plan(event.stages[stage], len(self.starters))}
        self.taker = {source: node for node in self.nodes.values() for source in node.sources}
        self.tables = {table.slot: table for played in rounds for table in played.tables}
        self.seated = {slot: list(table.players) for slot, table in self.tables.items()}
        for bye in (bye for played in rounds for bye in played.byes):
            self.seated.setdefault(bye.slot, []).append(bye.player)
        self.gone = _gone(event, stage)
        self.last_seen = {player: slot for slot in self.nodes for player in self.seated.get(slot, ())}
        self.step = max((self.nodes[slot].step for slot in self.seated if slot in self.nodes), default=0)
        self.is_closed = event.is_finished or (bool(event.rounds_of(stage + 1)) and event.scoring_version > 1)
        self.due: dict[str, list[Player | None]] = {}
        self.order: dict[str, list[Player]] = {}
        for node in self.nodes.values():
            self._visit(node)

    def _visit(self, node: Node) -> None:
        if node.slot in self.seated:
            table = self.tables.get(node.slot)
            if table is None:
                self.order[node.slot] = self.seated[node.slot]
            elif table.is_over:
                self.order[node.slot] = self._as_kept(node, [one.player for one in finishes(table, self.seeds)])
            return
        if node.slot.startswith("reset") and not self._needs_reset(node):
            return
        self.due[node.slot] = [self._from(source) for source in node.sources]
        self.last_seen.update((player, node.slot) for player in self.due[node.slot] if player is not None)
        known = all(source.slot is None or source.slot in self.order for source in node.sources)
        too_late_to_play = self.is_closed or node.step < self.step
        if known and (len(self.ready(node)) <= node.advance or too_late_to_play):
            self.order[node.slot] = self.ready(node)

    def _from(self, source: Source) -> Player | None:
        order = self.starters if source.slot is None else self.order.get(source.slot, ())
        player = order[source.place - 1] if source.place <= len(order) else None
        return player if player is not None and self.last_seen.get(player) == source.slot else None

    def _as_kept(self, node: Node, order: list[Player]) -> list[Player]:
        """If later tables were kept after a correction, whoever sat at them counts as having advanced."""
        for at in range(len(order)):
            taker = self.taker.get(Source(node.slot, at + 1))
            if taker and taker.slot in self.seated and order[at] not in self.seated[taker.slot]:
                for other, player in enumerate(order):
                    if player in self.seated[taker.slot] and self.taker.get(Source(node.slot, other + 1)) != taker:
                        order[at], order[other] = player, order[at]
                        break
        return order

    def _needs_reset(self, node: Node) -> bool:
        final = node.sources[0].slot or ""
        if final not in self.tables or final not in self.order:
            return False
        winner, unbeaten = self.order[final][0], self.order.get(self.nodes[final].sources[0].slot or "", [])[:1]
        if self.is_closed and self.gone.intersection(self.order[final]) != {winner}:
            return False  # it can no longer be played, so the final stands unless its winner gave a walkover
        return self.has_dropped(winner) or (bool(unbeaten) and unbeaten[0] in self.order[final][1:])

    def has_dropped(self, player: Player) -> bool:
        """Whether the player failed to advance in the upper bracket."""
        upper = ((slot, order) for slot, order in self.order.items() if slot.startswith("upper"))
        return any(player in order[self.nodes[slot].advance :] for slot, order in upper)

    def ready(self, node: Node) -> list[Player]:
        return [player for player in self.due.get(node.slot, ()) if player is not None and player not in self.gone]

    def next_nodes(self) -> list[Node]:
        """The first step that still has something to play."""
        step = min((self.nodes[slot].step for slot in self.due if slot not in self.order), default=None)
        return [self.nodes[slot] for slot in self.due if self.nodes[slot].step == step]

    def floor(self, node: Node) -> int:
        """The earliest step at which a player who reaches this table can be knocked out."""
        while node.slot.startswith("upper") and (taker := self.taker.get(Source(node.slot, len(node.sources)))):
            node = taker
        return node.step


def _gone(event: Event, stage: int) -> set[Player]:
    """Whoever misses a round of a bracket is out of it, unless an organiser seats them again."""
    gone: set[Player] = set()
    for played in event.rounds_of(stage):
        gone = gone.union(played.absent).difference(played.present)
    following = event.rounds_of(stage + 1)
    return gone.union(following[0].absent if following else {one.id for one in event.entrants} - event.active)


def draw(event: Event, stage: int, field: Sequence[Player]) -> Draw | None:
    walk = Walk(event, stage, field)
    nodes = walk.next_nodes()
    played = [node for node in nodes if node.slot not in walk.order]
    if not played:
        return None
    seating = [walk.ready(node) for node in played]
    origin = {p: source for node in played for p, source in zip(walk.due[node.slot], node.sources, strict=True)}
    clashes, seats = Clashes(event.entrants), SeatHistory(event.rounds)
    if not walk.step:
        keep_apart(seating, clashes)
    tables = []
    for node, players in zip(played, seating, strict=True):
        order = seats.order(players, event.stages[stage].matches_per_table)
        reasons = Reason("bracket" if walk.step else "seeded"), *clashes.reasons(order)
        tables.append(Pairing(order, node.slot, (), node.advance, tuple(origin[player] for player in order), reasons))
    return Draw(tables, [Bye(player, node.slot) for node in nodes for player in walk.order.get(node.slot, ())])


def was_decided(event: Event, stage: int, field: Sequence[Player]) -> bool:
    """Whether the bracket got as far as its final, and somebody won that, if only by walkover."""
    walk = Walk(event, stage, field)
    final = next(node for node in walk.nodes.values() if node.slot.startswith("final"))
    return final.slot in walk.tables or (walk.step == final.step - 1 and bool(walk.order.get(final.slot)))


def progress(event: Event, stage: int, field: Sequence[Player]) -> dict[Player, tuple[int, int]]:
    """For each player, how far they got and their place at that table.

    Those who are still in have place 0, and are ahead of all who are out.
    """
    walk = Walk(event, stage, field)
    reached: dict[Player, tuple[int, int]] = defaultdict(lambda: (0, 0))
    still_in = len(walk.nodes) + 1
    for player, slot in walk.last_seen.items():
        node, order = walk.nodes[slot], walk.order.get(slot)
        if order is not None and player in order:
            place = order.index(player) + 1
            if walk.floor(node) > node.step and event.scoring_version > 1:
                place += event.stages[stage].table_size  # never sat in that later round, so is behind all who did
            reached[player] = (walk.floor(node), place)
        elif player in walk.gone:
            reached[player] = (walk.floor(node), event.stages[stage].table_size)
            if slot.startswith("final") and walk.has_dropped(player) and event.scoring_version > 1:
                reached[player] = (node.step - 1, 1)  # behind an unbeaten finalist who has also left
        else:
            reached[player] = (still_in + (not slot.startswith("lower")), 0)
    return {player: reached[player] for player in field}


def drawing(event: Event, stage: int, field: Sequence[Player]) -> list[BracketTable]:
    walk = Walk(event, stage, field)
    final_is_over = any(slot.startswith("final") for slot in walk.order)
    drawn = []
    for slot, node in walk.nodes.items():
        players = walk.seated.get(slot) or walk.due.get(slot)
        if players or not final_is_over:
            finishers = tuple(walk.order[slot]) if slot in walk.order else None
            known = tuple(players or [None] * len(node.sources))
            drawn.append(BracketTable(slot, node.step, node.sources, node.advance, known, finishers))
    return drawn
