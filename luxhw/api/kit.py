"""What a game needs to add its own parts to the kit. It is public: docs/game-api.md explains it.

It loads the PDF library, so import it only in the module that `Game.kit` names.
"""

from luxhw.kit.parts import CARD, FRAME_MM, HEADING_MM, PLAIN, Job, Overlay, Part, Room
from luxhw.kit.pen import (
    BOLD,
    BUTTON_INKS,
    CREAM,
    CUT,
    DUSK,
    FAINT,
    FOLD,
    GOLD,
    INK,
    SOFT,
    WHITE,
    Line,
    Pen,
    tint,
)

# fmt: off
__all__ = [  # noqa: RUF022 (grouped as in the docs)
    "Job", "Part", "Room", "Overlay", "PLAIN", "CARD", "HEADING_MM", "FRAME_MM",
    "Pen", "Line", "CUT", "FOLD", "BOLD",
    "INK", "SOFT", "FAINT", "WHITE", "CREAM", "GOLD", "DUSK", "BUTTON_INKS", "tint",
]
# fmt: on
