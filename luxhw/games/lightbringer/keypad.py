"""The keypad's legend, for the play and the printed kit."""

from typing import NamedTuple

ROWS = ("123A", "456B", "789C", "*0#D")
DIRECTION_KEYS = {
    "1": "NW",
    "2": "N",
    "3": "NE",
    "4": "W",
    "6": "E",
    "7": "SW",
    "8": "S",
    "9": "SE",
}


class Legend(NamedTuple):
    # Short enough for the key's cap.
    label: str
    text: str


def _arrow(label: str, way: str) -> Legend:
    return Legend(label, f"Walk, shoot or aim {way}.")


LEGEND = {
    "1": _arrow("↖", "up and left"),
    "2": _arrow("↑", "up"),
    "3": _arrow("↗", "up and right"),
    "A": Legend("Walk", "The arrows only walk."),
    "4": _arrow("←", "left"),
    "5": Legend("OK", "Place, buy or play. Otherwise the arrows walk and shoot again."),
    "6": _arrow("→", "right"),
    "B": Legend("Near", "The arrows shoot the next cell."),
    "7": _arrow("↙", "down and left"),
    "8": _arrow("↓", "down"),
    "9": _arrow("↘", "down and right"),
    "C": Legend("Far", "The arrows shoot 2 cells away. With a lens, press again for 3 and 4."),
    "*": Legend("Undo", "Take back an action, or put the cards away."),
    "0": Legend("Score", "Show the score. Hold for the menu."),
    "#": Legend("End", "End the turn."),
    "D": Legend("Cards", "Show the next card of your hand, then of the market."),
}
