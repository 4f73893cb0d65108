"""The guide to Light Bringer."""

from luxhw.games.lightbringer.settings import Settings
from luxhw.games.stage import Stage
from luxhw.kit.guides.leaflet import Leaflet
from luxhw.kit.pages import Part

_RULES = """
    # Your avatar’s turn
    [] You have three avatars. Everyone’s number 1 takes a turn, then every 2, then every 3: that
    is a round. Mix steps, shots and cards as you like.
    [card-sprint] <b>Walk</b> on your own colour, with 5 movement. A straight step costs 1, a
    diagonal one 2.
    [card-beam] <b>Shoot</b> up to 5 times. A shot paints one cell, 1 or 2 away in any of eight
    directions. Walls and enemy avatars block it.
    [card-nova] <b>Surround</b> cells with your colour, and they all become yours. Corners join
    an outline; walls and the arena’s edge do not.
    [card-lens] <b>Buy cards</b> with glory, and play them at once or later. The card sheet
    shows all six.
    [] Keep 1 movement if you want to play a card or shoot at an avatar. Nothing slips diagonally
    between two walls.
    # Knocking out
    [] Paint or surround the cell under an enemy avatar, and it is out. It misses one turn, then
    returns on the origin with its number, once that is free. Origins never change colour, so an
    avatar on one is safe.
    # Glory
    [object-C] When your turn ends, you get 2 glory for every 2×2 square made only of cells won
    in that turn. Overlaps count: 2×3 earns 4, and 3×3 earns 8. An avatar that you knocked out
    adds its number.
"""


def lightbringer_guide(stage: Stage) -> Part:
    rounds = stage.settings(Settings).rounds
    keys = """
        # The keypad
    """
    return Leaflet(
        title="Light Bringer",
        aim="Paint the arena with your light! Whoever holds most cells after "
        f"{rounds} round{'s' * (rounds > 1)} wins; unspent glory breaks a tie. For 2 to 4 players.",
        credit="Light Bringer follows a published game for an Arduino board. "
        "These words, pictures, arenas and cards are luxhw’s own.",
        colour="#c4601c",
        pictures=("card-nova", "card-beam", "card-sprint"),
        columns=(_RULES, keys),
        type_pt=9.5,
    ).part()
