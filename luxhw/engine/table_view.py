"""What the page is told of a table."""

from typing import TypedDict

from luxhw.engine.game import Mode, seat_name
from luxhw.engine.play import Context
from luxhw.engine.rules import Player, Seating, View
from luxhw.messages import Message


class SeatView(TypedDict):
    name: Message
    player: Player
    colour: str


class LogEntry(TypedDict):
    seat: int | None
    says: Message
    # Since the person whose turn it is, or was last, had their previous turn.
    new: bool


class CountdownView(TypedDict):
    seconds: float
    left: float


class TableView(TypedDict):
    """docs/api.md explains each key."""

    prompt: Message
    event: Message
    state: View
    seats: list[SeatView]
    can_act: bool
    can_undo: bool
    waits_for: str | None
    shows: View
    selection: View
    log: list[LogEntry]
    countdown: CountdownView | None
    why_no_undo: Message


def seat_views(mode: Mode, context: Context, seating: Seating) -> list[SeatView]:
    colours = mode.seat_colours(context)
    return [
        {
            "name": seat_name(mode, context, seating, seat),
            "player": player,
            "colour": colours[seat - 1][1].hex(),
        }
        for seat, player in enumerate(seating.players, 1)
    ]
