"""What may happen to a tournament. Each step asserts that a request which was accepted did what it says.

To add one, write a function of the world under `@step`, with its weight at each moment. Ask for anything, at any
moment: `world.send` and `world.act` check refusals, and the invariants are checked after every step.
"""

from tests.tournaments.stateful.steps import (  # noqa: F401 - each registers its steps
    adjustments,
    corrections,
    drafts,
    entering,
    leaving,
    messages,
    playing,
    schedule,
    seasons,
    substitutes,
    timing,
)
