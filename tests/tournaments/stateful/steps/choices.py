"""Random choices that several steps make."""


def someone(world, *statuses):
    """Mostly someone whose entry has one of these statuses, where None is no entry; now and then anyone."""
    everyone = list(dict.fromkeys([*world.cast.players, *world.view.entries]))
    fitting = [name for name in everyone if world.view.status_of(name) in statuses]
    return world.random.choice(fitting if fitting and world.random.random() < 0.85 else everyone)


def asker_for(world, name):
    """Mostly the player, if they can ask for themselves."""
    return name if name in world.cast.players and world.random.random() < 0.7 else world.manager()


def some_ranks(world, match):
    seats = len(world.get(f"/api/v1/matches/{match}/")["seats"])
    return ranks_for(world, seats)


def ranks_for(world, seats):
    if world.random.random() < 0.2:
        return [world.random.randint(1, seats) for _ in range(seats)]
    return world.random.sample(range(1, seats + 1), seats)
