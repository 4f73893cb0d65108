"""What the forest's lights mean."""

from luxhw.api import rgb

GHOST_LIGHT = rgb("ff0800")
# Pure red is close to black for someone who cannot see it.
GHOST_LIGHT_COLOURBLIND = rgb("ff6000")
FIREFLY = rgb("0058ff")

GLOW = rgb("006e1c")
HEDGE, WAITING_HEDGE = rgb("00520c"), rgb("008414")
# Among drawn hedges the clearing needs a green of its own.
GLADE = rgb("4a8c3c")
# Objects are a deep orange and the yellow hero a pale lemon, so neither passes for the other.
TREASURE = rgb("ff6400")
YELLOW_HERO = rgb("ffff38")
GOLD = rgb("ffc020")
# While red shows, orange would pass for it.
STONE = rgb("484848")

# For signs that may lie on a path, where red or blue would pass for a hidden light.
MARK = rgb("787878")
# The paths that a hero can still reach, and those that it has walked.
REACH, FOOTPRINT = rgb("343434"), rgb("5c5c5c")

SHADOW = rgb("9030ff")
# Bright against dim, so that the wall also reads through a hedge that is printed in green.
LAMP, WALL_SHADOW = rgb("20ff50"), rgb("7000d0")
