"""One game's ratings, moved forward by its matches in the order played."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice
from typing import Generic, NamedTuple, Protocol, TypeVar

from ratings.engine.calibration import UNCALIBRATED, Calibration, Setting, reviewed, weighed
from ratings.engine.update import NEWCOMER, Effect, RatedMatch, Skill, Update, update

Player = TypeVar("Player", bound=Hashable)
Player_co = TypeVar("Player_co", covariant=True)

MATCHES_TO_ESTABLISH = 10
IDLE_LIMIT = timedelta(days=365)
MOST_MATCHES_IN_HAND = 1000
MOST_PAIRS_AT_ONCE = 200  # so that the arrays stay in the processor's cache


class Playable(Protocol[Player_co]):
    @property
    def players(self) -> Sequence[Player_co]: ...
    @property
    def ranks(self) -> Sequence[int]: ...
    @property
    def played_at(self) -> datetime: ...
    @property
    def length(self) -> float: ...


class Played(NamedTuple, Generic[Player]):
    players: Sequence[Player]
    ranks: Sequence[int]
    played_at: datetime
    length: float = 1.0  # as a multiple of the game's usual match


@dataclass(frozen=True, slots=True)
class Rating:
    rating: float
    deviation: float
    matches: int
    provisional: bool


class Outcome(NamedTuple, Generic[Player]):
    effects: list[Effect]  # by seat
    recalibration: dict[Player, Effect]  # for everyone in the population, if one followed this match


@dataclass
class Population(Generic[Player]):
    calibration: Calibration = UNCALIBRATED
    skills: dict[Player, Skill] = field(default_factory=dict)

    def play(self, matches: Iterable[Playable[Player]]) -> Iterator[Outcome[Player]]:
        """Predict each match, then learn from it. It reads ahead, so run it to the end before using the population."""
        waiting = iter(matches)
        while block := list(islice(waiting, min(self.matches_to_review, MOST_MATCHES_IN_HAND))):
            *earlier, last = updates = self.learn(block)
            self.calibration = weighed(self.calibration, [learned.evidence for learned in updates])
            recalibration = {} if self.matches_to_review else self.review(block[-1].played_at)
            yield from (Outcome(learned.effects, {}) for learned in earlier)
            yield Outcome(last.effects, recalibration)

    @property
    def matches_to_review(self) -> int:
        return self.calibration.next_review - self.calibration.matches

    def learn(self, block: Sequence[Playable[Player]]) -> list[Update]:
        updates: dict[int, Update] = {}
        for wave in waves(block):
            matches = [block[index] for index in wave]
            tables = [
                RatedMatch(
                    [self.skills.get(player, NEWCOMER) for player in match.players],
                    match.ranks,
                    day_of(match.played_at),
                    match.length,
                )
                for match in matches
            ]
            for index, match, learned in zip(wave, matches, update(self.calibration, tables), strict=True):
                self.skills.update(zip(match.players, learned.skills, strict=True))
                updates[index] = learned
        return [updates[index] for index in range(len(block))]

    def review(self, at: datetime) -> dict[Player, Effect]:
        earlier = self.calibration.published
        self.calibration = reviewed(self.calibration)
        return {} if self.calibration.published == earlier else self.effects_since(earlier, at)

    def effects_since(self, earlier: Setting, at: datetime) -> dict[Player, Effect]:
        """How everyone's rating differs from what an earlier setting would publish."""
        setting, day, effects = self.calibration.published, day_of(at), {}
        for player, skill in self.skills.items():
            rating, deviation = skill.published(setting)
            effects[player] = Effect(
                skill.published(earlier)[0], rating, setting.widened(deviation, day - skill.last_day)
            )
        return effects

    def ratings(self, at: datetime) -> dict[Player, Rating]:
        setting, day = self.calibration.published, day_of(at)
        return {
            player: rating_after_idling(setting, *skill.published(setting), skill.matches, day - skill.last_day)
            for player, skill in self.skills.items()
        }


def waves(matches: Sequence[Playable[Player]]) -> Iterator[list[int]]:
    """Indexes of matches, in groups of one size that share no player, each player's matches staying in order."""
    depths: dict[Player, int] = {}
    groups: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for index, match in enumerate(matches):
        players = match.players
        if not 2 <= len(set(players)) == len(players) == len(match.ranks):
            raise ValueError("A match needs two or more different players, and a rank for each.")
        depth = 1 + max([depths.get(player, 0) for player in players])
        depths.update(dict.fromkeys(players, depth))
        groups[depth, len(players)].append(index)
    for (_, size), group in sorted(groups.items()):
        most = max(1, MOST_PAIRS_AT_ONCE // (size * (size - 1) // 2))
        yield from (group[start : start + most] for start in range(0, len(group), most))


def rating_after_idling(setting: Setting, rating: float, deviation: float, matches: int, idle_days: float) -> Rating:
    provisional = matches < MATCHES_TO_ESTABLISH or idle_days > IDLE_LIMIT.days
    return Rating(rating, setting.widened(deviation, idle_days), matches, provisional)


def day_of(moment: datetime) -> float:
    return moment.timestamp() / 86_400
