"""Opens each board's hardware, importing only what that board needs."""

from luxhw.config.model import Config
from luxhw.hardware.panel import Panel


def open_panel(board: str, config: Config) -> Panel:
    if board == "forest":
        from luxhw.hardware.forest import ForestPanel

        return ForestPanel(config.forest)
    from luxhw.hardware.arduino.panel import ArenaPanel

    return ArenaPanel(config.arena)
