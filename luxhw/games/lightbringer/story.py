"""What an action did, worked out in one place for the lights, the voice and the page to tell."""

from itertools import takewhile
from typing import Literal, TypedDict

from luxhw.games.lightbringer.rules import LightBringerState

# "resting" will miss its next turn, "blocked" has a teammate on its origin, "due" comes back.
Why = Literal["resting", "blocked", "due"]


class Absence(TypedDict):
    """An avatar that is off the arena."""

    seat: int
    avatar: int
    why: Why


def absences(state: LightBringerState) -> list[Absence]:
    found = []
    for seat, team in enumerate(state.avatars[: state.placed], 1):
        for avatar, origin in enumerate(state.arena.origins[seat - 1], 1):
            if team[avatar - 1] is None:
                resting = (seat, avatar) in state.resting
                why: Why = "resting" if resting else "blocked" if origin in team else "due"
                found.append(Absence(seat=seat, avatar=avatar, why=why))
    return found


class Move:
    def __init__(self, before: LightBringerState, action: str, after: LightBringerState) -> None:
        self.before, self.action, self.after = before, action, after
        self.verb, *words = action.split()
        self.card = words[0] if self.verb in ("buy", "play") else None
        # Both are None but for a shot, beam or nova.
        self.lit = before.lit_by(action)
        self.strike = None if self.lit is None else before.strike(self.lit)
        # The turns that an `end` skipped, and whether the turn that it began brings an avatar back.
        self.missed: list[Absence] = []
        self.reborn = False
        if action == "end":
            absent = {(each["seat"], each["avatar"]): each for each in absences(before)}
            begun = after.running and after.running[:3]
            skipped = takewhile(lambda turn: turn != begun, before.turns_after(before.turn))
            self.missed = [absent[seat, avatar] for _, avatar, seat in skipped]
            self.reborn = after.occupied != before.occupied
