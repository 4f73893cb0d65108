from luxhw.games.game import Mode

MODES: tuple[Mode, ...] = ()
