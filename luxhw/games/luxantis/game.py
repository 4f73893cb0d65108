from luxhw.games.game import Mode
from luxhw.games.luxantis.classic import Classic

MODES: tuple[Mode, ...] = (Classic(),)
