"""Searches a track: how far the rock and the isle are, and whether it can be won at all."""

from collections.abc import Mapping
from functools import lru_cache

from luxhw.games.lighthouse.rules import DOCK, Track


@lru_cache(maxsize=128)
def turns_to(track: Track, goal: int, carrying: bool) -> Mapping[int, int]:
    """The fewest turns to `goal`, from each field that has a way there."""
    sources: dict[int, set[int]] = {}
    for field in range(track.isle):
        for number in set(track.numbers):
            for landing in track.landings(field, number, carrying).values():
                sources.setdefault(landing, set()).add(field)
    turns = {goal: 0}
    queue = [goal]
    for field in queue:
        for source in sources.get(field, set()) - turns.keys():
            turns[source] = turns[field] + 1
            queue.append(source)
    return turns


def can_fetch_guard(track: Track) -> bool:
    return DOCK in turns_to(track, track.rock, carrying=False)


def can_be_won(track: Track) -> bool:
    """One boat's search is enough: boats never block, and a hand-over leaves him on his field."""
    return can_fetch_guard(track) and track.rock in turns_to(track, track.isle, carrying=True)
