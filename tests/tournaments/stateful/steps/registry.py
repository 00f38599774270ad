"""The steps that an event may take, and how likely each is at each moment."""

STEPS = {}  # each with its weights by moment
SELDOM = 0.15  # at a moment when it should be refused


def step(*, coming=SELDOM, playing=SELDOM, draft=None, over=SELDOM):
    """`draft`: while a round waits for review; as `playing` if left out."""

    def register(function):
        STEPS[function] = {"coming": coming, "playing": playing, "draft": draft or playing, "over": over}
        return function

    return register


def moment_of(view):
    if view.is_coming:
        return "coming"
    if view.is_over:
        return "over"
    return "draft" if view.draft else "playing"
