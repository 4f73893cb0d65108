"""Records and states to start a test from."""

from luxhw.games.lighthouse.rules import Race

SETUP = {"players": 2, "isle": 15, "rock": 7, "discs": [1, 2, 3, 4, 5, 6], "exact": True}
IN_ORDER = "shuffle 1 2 3 4 5 6"


def sail(*moves):
    """Turns with the discs in order: 3 is three fields forward, and -3 three back."""
    return [
        action
        for move in moves
        for action in (f"flip {abs(move)}", "forward" if move > 0 else "back")
    ]


def record(*actions, **setup):
    return {"format": 1, "game": "lighthouse", "setup": SETUP | setup, "actions": list(actions)}


def lying(boats, guard="rock", seat=1, **setup):
    """A race in mid-game, with the discs in order."""
    track = Race.start(SETUP | setup | {"players": len(boats)}).track
    return Race(track, tuple(boats), guard, seat, track.numbers)


def after(race, *actions):
    for action in actions:
        race = race.apply(action)
    return race
