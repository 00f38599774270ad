"""Each game as a PettingZoo environment. Needs the `pettingzoo` extra."""

import json
from random import Random
from typing import Any

import numpy as np

from games.arena.tally import head_to_head
from games.bots.sight import Sight
from games.catalogue import offering_of
from games.rules.chance import SeededChance
from games.rules.contract import Action, BadSetup, Event, Options
from games.rules.position import IllegalMove, Position, witnessed

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError("The environments need PettingZoo: install Slowplay with its `pettingzoo` extra.") from error


def env(game: str, seats: int = 2, render_mode: str | None = None, **options: int | bool) -> Any:
    """An episode is one match. Seats that choose at once are asked in turn, and see nothing of each other's choice."""
    return OrderEnforcingWrapper(TableEnv(game, seats, options, render_mode))


class TableEnv(AECEnv):
    def __init__(self, game: str, seats: int, options: Options, render_mode: str | None) -> None:
        super().__init__()
        offering = offering_of(game)
        if offering.encoding is None:
            raise BadSetup(f"{offering.rules.name} has no encoding for learning agents.")
        if render_mode not in (None, "ansi", "human"):
            raise BadSetup("The render mode must be ansi or human.")
        self._rules, self._features, self._bots = offering.rules, offering.encoding.features, offering.bots
        self._options, self._random, self._dice = offering.rules.settle(seats, options), Random(), Random()
        self.metadata = {"name": f"slowplay_{game}_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self.actions = offering.encoding.actions(seats)
        self._numbers = {_spelling(action): number for number, action in enumerate(self.actions)}
        self.reset()
        size = len(self._features(self.sight(self.agent_selection)))
        self.action_spaces = {agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents}
        self.observation_spaces = {agent: _observations(size, len(self.actions)) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._random, self._dice = Random(int(seed)), Random(f"house:{seed}")  # asking a bot changes no later deal
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._seen: list[list[dict[str, Any]]] = [[] for _ in self.agents]
        self._arrive(*self._deal(), turn=0)

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(self.actions):
            raise IllegalMove(f"an action is a number from 0 to {len(self.actions) - 1}, not {action}")
        seat = self.possible_agents.index(self.agent_selection)
        self._arrive(*self._table.play(seat, self.actions[action]), turn=self._table.turn)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        sight, mask = self.sight(agent), np.zeros(len(self.actions), np.int8)
        mask[[self._numbers[_spelling(action)] for action in sight.legal]] = 1
        return {"observation": np.array(self._features(sight), np.float32), "action_mask": mask}

    def sight(self, agent: str) -> Sight:
        """The agent's view, legal actions and events, for features of your own."""
        seat, table = self.possible_agents.index(agent), self._table
        sight = Sight(seat, len(self._seen), self._options, table.view(seat), table.legal(seat))
        return sight.knowing(self._seen[seat])

    def house_action(self, level: str) -> int:
        """What the house bot of this level would play for the agent to move."""
        if level not in self._bots:
            raise BadSetup(f"There is no house bot {level!r}; the levels are: {', '.join(self._bots)}.")
        if not self._table.to_move:
            raise IllegalMove("the match is over")
        return self._numbers[_spelling(self._bots[level](self.sight(self.agent_selection), self._dice))]

    def render(self) -> str | None:
        """A spectator's view."""
        text = json.dumps(self._table.view(None))
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _deal(self) -> tuple[Position, list[Event]]:
        """A match may be over before anyone has moved, but an episode may not."""
        while True:
            chance = SeededChance(self._random.randbytes(32).hex())
            table, events = Position.deal(self._rules, len(self.possible_agents), self._options, chance)
            if table.to_move:
                return table, events

    def _arrive(self, table: Position, events: list[Event], turn: int) -> None:
        self._table = table
        self._seen = [seen + witnessed(events, seat, turn) for seat, seen in enumerate(self._seen)]
        if (result := table.result) is None:
            self.agent_selection = self.possible_agents[table.to_move[0]]
            return
        self.rewards = {agent: 2 * head_to_head(result.ranks, seat) - 1 for seat, agent in enumerate(self.agents)}
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()


def _observations(features: int, actions: int) -> spaces.Dict:
    observation, mask = spaces.Box(-1, 1, (features,), np.float32), spaces.Box(0, 1, (actions,), np.int8)
    return spaces.Dict({"observation": observation, "action_mask": mask})


def _spelling(action: Action) -> str:
    return repr(sorted(action.items()))
