"""What the page is told of a table."""

from collections.abc import Sequence
from itertools import islice, takewhile
from typing import Generic, TypedDict

from luxhw.engine.game import Mode, seat_name
from luxhw.engine.play import Context
from luxhw.engine.rules import Actor, Player, Seating, StateT, View
from luxhw.engine.table_hooks import TableHooks
from luxhw.messages import Message

# The log is longer only when more has happened since a person's last turn.
LOG_LENGTH = 12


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


class History(Generic[StateT]):
    """The actions that the lights have shown, each between the states before and after it."""

    def __init__(
        self, table: TableHooks[StateT], moves: Sequence[tuple[StateT, str, StateT]], to_act: Actor
    ) -> None:
        self._table, self._moves = table, moves
        actors = [before.to_act for before, _, _ in moves]
        person = next(filter(table.match.seating.is_human, [to_act, *reversed(actors)]), None)
        end = len(actors)
        while end and actors[end - 1] == person == to_act:
            end -= 1
        start = end
        while start and actors[start - 1] != person:
            start -= 1
        # The places in `moves` of what others did since that person's previous turn.
        self._new = range(start, end) if person else range(0)

    def since_last_turn(self) -> list[tuple[StateT, str, StateT]]:
        return [self._moves[place] for place in self._new]

    def log(self) -> list[LogEntry]:
        table, moves = self._table, self._moves
        news = (place for place in reversed(range(len(moves))) if table.is_news(*moves[place]))
        places = list(islice(news, LOG_LENGTH))
        if self._new:
            places += takewhile(lambda place: place >= self._new.start, news)
        return [
            {
                "seat": seat if isinstance(seat := moves[place][0].to_act, int) else None,
                "says": table.describe(*moves[place]),
                "new": place in self._new,
            }
            for place in reversed(places)
        ]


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
