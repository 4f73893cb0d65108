"""The pictures that cover the arena: cards, the round, the score and the ending."""

from collections.abc import Sequence
from dataclasses import replace

from luxhw.api import DIGIT_HEIGHT, WHITE, Canvas, dim, draw_number, mix, number_width, pulse, ramp
from luxhw.games.lightbringer.bits import swell
from luxhw.games.lightbringer.cards import CARDS, HAND_LIMIT, MARKET_SIZE
from luxhw.games.lightbringer.controls import Controls, Slot
from luxhw.games.lightbringer.lights import (
    CARD_ICONS,
    GAP,
    GLORY,
    INKS,
    PICTURES,
    PIPS,
    SILVER,
    SPARK,
    WALL,
    ArenaLights,
    draw_corners,
    draw_glory,
)
from luxhw.games.lightbringer.rules import boosted
from luxhw.games.lightbringer.signs import draw_key

# How long a payment shows, and each part of the ending.
PAYMENT_S, ACT_S = 1.2, 3.0
GLORY_PIPS = 7


def draw_face(lights: ArenaLights, slot: Slot, canvas: Canvas) -> None:
    """Hand and market as pips along the top, then the card, priced if it is for sale."""
    position, (left, top) = lights.position, lights.geometry.inset
    rows = ("hand", 1, position.hand, HAND_LIMIT), ("market", 8, position.market, MARKET_SIZE)
    for row, start, cards, places in rows:
        for place in range(places):
            height = 3 if (row, place) == (slot.row, slot.place) else 1
            colour = INKS[cards[place]] if place < len(cards) else WALL
            canvas.box(left + start + 2 * place, top, 1, height, colour)
    if slot.row == "hand":
        CARD_ICONS[slot.card].draw(canvas, (left + 3, top + 4))
        canvas.box(left + 1, top + 15, 14, 1, lights.team.avatar)
        for side in 1, 14:
            canvas.box(left + side, top + 5, 1, 10, lights.team.avatar)
    else:
        CARD_ICONS[slot.card].draw(canvas, (left + 1, top + 4))
        price = GLORY if position.can_buy(slot.card) else WALL
        draw_number(canvas, CARDS[slot.card].cost, (left + 12, top + 6), price)
        canvas.box(left + 1, top + 15, min(position.purse, 14), 1, GLORY)


def draw_payment(lights: ArenaLights, card: str, canvas: Canvas, elapsed: float) -> None:
    """The price leaves the purse, a coin at a time, and the card grows bright."""
    (left, top), cost, share = lights.geometry.inset, CARDS[card].cost, elapsed / PAYMENT_S
    kept = min(lights.position.purse, 14) - cost
    CARD_ICONS[card].draw(canvas, (left + 1, top + 4), level=0.2 + 0.8 * share)
    canvas.box(left + 1, top + 15, kept, 1, GLORY)
    for coin in range(cost):
        risen = ramp(share * (cost + 1) - (cost - 1 - coin), 2)
        canvas.set(left + 1 + kept + coin, top + 15 - round(15 * risen), GLORY)
    draw_number(canvas, cost - int(share * cost), (left + 12, top + 6), GLORY)


def draw_preview(lights: ArenaLights, controls: Controls, canvas: Canvas, elapsed: float) -> None:
    """The arena, with all that the card on show would add blinking in the card's colour."""
    state, slot = lights.position, controls.slot
    assert slot is not None
    card, ink, for_sale = slot.card, INKS[slot.card], slot.row == "market"
    turn, boost = state.turn, boosted(state.turn, card)
    if (lit := state.lit_by(controls.play_of(card))) is None:
        cells = replace(state, running=boost).targets & ~state.targets
    else:
        cells = state.strike(lit).won | lit
    lights.draw(canvas)
    if controls.can_use(slot) and elapsed % 3 >= 2:
        cap = dim(GLORY, 0.45) if for_sale else WALL
        draw_key(canvas, lights, "5", cells | swell(1 << state.spot) & state.arena.cells, cap)
    lights.paint(canvas, 1 << state.spot, SPARK)
    draw_corners(canvas, ink)
    if elapsed % 1 > 0.7:
        return
    # A card that is not bought yet has a dimmer preview.
    lights.paint(canvas, cells, dim(ink, 0.3) if for_sale else ink)
    canvas.box(GAP + turn.movement, 0, boost.movement - turn.movement, 1, ink)
    canvas.box(GAP + turn.shots, canvas.height - 1, boost.shots - turn.shots, 1, ink)
    if for_sale:
        cost = CARDS[card].cost
        draw_glory(canvas, max(min(state.purse, PIPS) - cost, 0), cost, WALL)


def draw_round(lights: ArenaLights, canvas: Canvas, elapsed: float) -> None:
    """The round's number, in gold for the last."""
    left, top = lights.geometry.inset
    number, rounds = lights.position.turn.round, lights.position.rounds
    colour = GLORY if number == rounds else SILVER
    draw_number(canvas, number, ((canvas.width - number_width(number, 2)) // 2, top + 2), colour, 2)
    pips = min(rounds, 14)
    start = left + 8 - pips // 2
    canvas.box(start, top + 14, pips, 1, WALL)
    canvas.box(start, top + 14, (number - 1) * pips // rounds + 1, 1, colour)


def draw_scores(lights: ArenaLights, canvas: Canvas, elapsed: float) -> None:
    """Each seat's cells over its glory. Seats go clockwise from the top left; leaders glow."""
    position = lights.position
    scores, top = position.scores, lights.geometry.inset[1]
    for index, (score, team) in enumerate(zip(scores, lights.teams, strict=False)):
        # A score of 100 or more gets a narrow 1, so that two scores fit on a line.
        slim = len(scores) > 2 and score // 100 == 1
        figures = str(score)[slim:]
        width = number_width(figures) + 2 * slim
        if len(scores) == 2:
            x, y = (canvas.width - width) // 2, top + 9 * index
            pips_x = (canvas.width - GLORY_PIPS) // 2
        else:
            right, y = index in (1, 2), top + 9 * (index > 1)
            x, pips_x = right * (canvas.width - width), right * (canvas.width - GLORY_PIPS)
        colour = team.avatar
        if score == max(scores):
            colour = mix(colour, WHITE, 0.5 * (1 - pulse(elapsed, low=0)))
        canvas.box(x, y, slim, DIGIT_HEIGHT, colour)
        draw_number(canvas, figures, (x + 2 * slim, y), colour)
        glory = position.glory[index]
        canvas.box(pips_x, y + 6, min(glory, GLORY_PIPS), 1, GLORY)
        canvas.box(pips_x, y + 6, min(glory - GLORY_PIPS, GLORY_PIPS), 1, WHITE)


def draw_crown(lights: ArenaLights, winners: Sequence[int], canvas: Canvas, elapsed: float) -> None:
    left, top = lights.geometry.inset
    inks = {
        stripe: lights.teams[winners[place * len(winners) // 4] - 1].avatar
        for place, stripe in enumerate("abcd")
    }
    crown = PICTURES.recoloured("crown", inks | {"w": dim(WHITE, pulse(elapsed))})
    crown.draw(canvas, (left + 2, top + 3), level=0.4 + 0.6 * ramp(elapsed, 0.4))


def ending_covers_arena(elapsed: float) -> bool:
    return elapsed % (3 * ACT_S) >= ACT_S


def draw_ending(
    lights: ArenaLights, winners: Sequence[int], canvas: Canvas, elapsed: float
) -> None:
    """Cycles through the winners' cells, their crown and the score. Repeats also show key 5."""
    act, into = divmod(elapsed % (3 * ACT_S), ACT_S)
    if act == 0:
        lights.draw(canvas)
        for seat in winners:
            lights.breathe(canvas, seat, into)
        if elapsed > ACT_S and into > ACT_S / 2:
            draw_key(canvas, lights, "5")
    elif act == 1:
        draw_crown(lights, winners, canvas, into)
    else:
        draw_scores(lights, canvas, into)
