"""The rules, for the page and the kit."""

from luxhw.api import Rule, Topic, say, say_count
from luxhw.games.lightbringer.cards import CARDS

# Laid out by hand, so that each paragraph can be read as one.
# fmt: off
CREDIT = say("Light Bringer’s makers published it for an Arduino board. This version is "
             "unofficial, with its own arenas, cards, art and words. What follows a † in a "
             "paragraph is our ruling.")
MARKET = say("Glory buys cards from the four in the market. A hand holds 3 at most. To play a card "
             "you need 1 movement left, but no shot. † You keep that movement, and buying needs "
             "none. You may play a card at once, even to no effect. The deck has 4 of each. Its "
             "top card refills the market, and played cards go underneath.")
_PLAY = (
    Topic(say("Your turn"), [
        Rule(say("Each avatar has its own turn, with 5 movement and 5 shots. † All the 1s go "
                 "first, then the 2s, then the 3s: that is a round. Mix steps, shots and cards as "
                 "you like, until you end the turn. What is left over is lost.")),
        Rule(say("Walk only on your own colour, and never through a wall. A step costs 1 movement, "
                 "or 2 if it is diagonal. † You cannot step onto another avatar."),
             picture="card-sprint"),
        Rule(say("Shoot up to 2 cells away, in any of the eight directions. † Only the cell that "
                 "you aim at turns your colour. It cannot be a wall, an origin or already yours. "
                 "Walls and enemy avatars on the way block the shot, even an enemy on an origin. "
                 "Teammates, empty origins and colours do not."), picture="card-beam"),
        Rule(say("† Two walls that touch at a corner make a squeeze. No diagonal step or shot goes "
                 "between them. One wall alone does not block a diagonal."), picture="card-pierce"),
    ]),
    Topic(say("Enclosing"), [
        Rule(say("Outline an area with your colour, and all of it becomes yours. † Corners join an "
                 "outline, but walls and the arena’s edge are no part of one. Walls and origins "
                 "inside stay as they are."), picture="card-nova"),
        Rule(say("† Old outlines count too. After each of your shots, beams and novas, you win all "
                 "that lies inside any outline of yours. Nobody captures in another’s turn.")),
    ]),
    Topic(say("Knocking out"), [
        Rule(say("When the cell under an avatar changes colour, the avatar is out. To shoot right "
                 "at one, you need 1 movement left. † You keep that movement, and enclosing needs "
                 "none. An avatar on an origin is safe.")),
        Rule(say("It comes back on the origin with its number. † It misses one turn first. While a "
                 "teammate stands on that origin, it stays out and misses more turns.")),
    ]),
    Topic(say("Glory"), [
        Rule(say("When your turn ends, you get 2 glory for each 2×2 square made only of cells won "
                 "in that turn. Each avatar that you knocked out adds its number. † Squares may "
                 "overlap: 2×3 earns 4, and 3×3 earns 8. Your avatars share glory and cards, and "
                 "everyone may see them.")),
        Rule(MARKET),
    ]),
    Topic(say("Our cards"), [
        *(Rule(say("{card}, for {cost} glory: {effect}", card=card.title, cost=card.cost,
                   effect=card.text), picture=f"card-{name}") for name, card in CARDS.items()),
        Rule(say("† No card lights a wall or an origin. Pierce takes shots through squeezes too, "
                 "but not past enemies. A wall or a squeeze stops a beam even with Pierce, and "
                 "origins and your own cells count among its 4. Nova ignores squeezes.")),
    ]),
    Topic(say("The keypad"), [
        Rule(say("The eight keys round 5 are arrows. An arrow walks if it can, or else shoots "
                 "the nearest cell it can. On the page, tap a dot to walk and a ring to shoot."),
             key="6"),
        Rule(say("A makes the arrows only walk, B shoot near and C shoot far if they can. With a "
                 "lens, press C again to reach further. 5 puts them back."), key="A"),
        Rule(say("D shows the next card, and 5 buys or plays it. The arrows aim a beam, and choose "
                 "the origins at the start."), key="D"),
        Rule(say("Undo, as far as your last purchase."), key="*"),
        Rule(say("End your turn. With nothing left to do, it ends by itself as the white ring "
                 "runs out. * stops that."), key="#"),
        Rule(say("Tap 0 for the score. Hold it for the menu, where 4 and 6 browse and 5 accepts."),
             key="0"),
    ]),
    Topic(say("The lights"), [
        Rule(say("Territory is dim, origins are pale and walls are grey. Avatars are bright; the "
                 "one that pulses is to move. Avatars and origins wink their numbers. Cells "
                 "shimmer where an arrow would act. A cross is a missed turn, and an orange border "
                 "means no.")),
        Rule(say("The ring shows movement at the top, shots at the bottom, glory on the left and "
                 "the round on the right. Its corners show whose turn it is.")),
    ]),
)


def topics(rounds: int) -> list[Topic]:
    aim = Topic(say("The aim"), [
        Rule(say_count("Whoever holds most cells after {count} round wins. † Origins count. "
                       "Unspent glory breaks a tie; if that is level too, the win is shared.",
                       "Whoever holds most cells after {count} rounds wins. † Origins count. "
                       "Unspent glory breaks a tie; if that is level too, the win is shared.",
                       rounds)),
        Rule(say("Two to four play, clockwise. Who switched a lamp last? You start. You have three "
                 "avatars and three origins, each numbered 1 to 3. First put one avatar on each "
                 "origin, any way you like. Origins never change colour.")),
    ])
    return [aim, *_PLAY]
