"""The rules, for the page and the kit."""

from luxhw.api import Rule, Topic, all_of, say, sentences
from luxhw.games.lighthouse.rules import Track

# Laid out by hand, so that each paragraph can be read as one.
# fmt: off
CREDIT = say("Lighthouse is published by Marbushka. This version is unofficial, with its own art "
             "and words. What follows a † in a paragraph is our ruling.")


def topics(track: Track) -> list[Topic]:
    exact = say("You need the exact number to land there, unless the game is easy.")
    landing = exact if track.exact else say("Any number that reaches it will do.")
    return [
        Topic(say("The race"), [
            Rule(say("A storm has left the guard on a rock, at field {rock}. Two to four boats "
                     "start at the dock, field 0. The youngest begins.", rock=track.rock),
                 picture="rock"),
            Rule(sentences(say("Bring the guard to the lighthouse isle, and you win. † It is at "
                               "field {isle}.", isle=track.isle), landing),
                 picture="lighthouse"),
            Rule(say("† In a match, all boats then start again, and the player after the winner "
                     "begins. The first to win enough races wins the match.")),
        ]),
        Topic(say("Your turn"), [
            Rule(say("Six wind discs lie face down. Flip one for all to see. It turns back where "
                     "it lies, so remember it! † The discs hide {numbers}.",
                     numbers=all_of(track.numbers)), picture="wind"),
            Rule(say("Sail exactly that many fields, all forward or all back. † Choose after you "
                     "have seen the disc. Only the field where you land counts, and boats are "
                     "never in the way."), picture="boat"),
            Rule(say("Nobody sails back from the dock. † You may land on it, but not pass it. Only "
                     "the boat with the guard may go as far as the isle. You must sail if you can. "
                     "If you cannot, your turn is over.")),
        ]),
        Topic(say("The guard"), [
            Rule(say("Land on his rock to pick him up. Land on the field of the boat that has him, "
                     "and he jumps over to yours, whoever else is there."), picture="guard"),
            Rule(say("Take care when he is with you! Land on a field with just one other boat, and "
                     "he jumps over to it. With two or more, he stays. † He changes boats at the "
                     "dock too. The empty rock is an ordinary field.")),
            Rule(say("Whenever he boards a boat, the wind shuffles the discs."), picture="wind"),
        ]),
        Topic(say("The buttons"), [
            Rule(say("Lift off the printed forest. Press green to wake the board, and hold it for "
                     "the menu. Look with red and blue, and choose the lighthouse with green.")),
            Rule(say("Pick a disc with red and blue, and flip it with green."), key="green"),
            Rule(say("Then press blue to sail forward, or red to sail back."), key="blue"),
            Rule(say("Sailed the wrong way? Black takes it back, until the next flip or shuffle."),
                 key="black"),
        ]),
        Topic(say("The lights"), [
            Rule(say("Each boat has a lane, from the dock by the red button to the isle by the "
                     "blue one. The boat that pulses is next. A green lane has the guard. Once a "
                     "disc is up, a red and a blue field show where each button would take you.")),
        ]),
    ]
