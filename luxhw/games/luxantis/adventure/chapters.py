"""The story: each chapter's twist, words and balance, and the stars that open it."""

from itertools import accumulate
from typing import Any, NamedTuple

from luxhw.api import Context, Message, say, say_count


class Rules(NamedTuple):
    """All that a twist can change. It acts through the lights alone, as pawns cannot be seen."""

    # Records replay by these five, so a released chapter must keep them.
    move_steps: int = 5
    blue_steps: int = 1
    # The faces on which red catches: everywhere, and in the fog.
    catching: tuple[str, ...] = ("red",)
    in_fog: tuple[str, ...] = ()
    # How many paths a wanderer turns red at each roll.
    stride: int = 0
    # The rest guide only chance. These three are shares of all paths.
    red: float = 0.13
    white: float = 0
    brambles: float = 0
    coils: bool = False
    # The die's red faces, of four that are red or blue, and its black ones.
    red_faces: float = 2
    vortices: float = 1


class Chapter(NamedTuple):
    # The stars that a household needs to open it.
    stars: int
    # How many objects each creature wants, and the die's shadow faces.
    cards: str
    shadows: float
    title: Message
    # What changes from the rules of the chapter before.
    twist: dict[str, Any]
    line: Message


# fmt: off
CHAPTERS = (
    Chapter(0, "112222", 1.42, say("The stolen stars"), {},
            say("The night dragon has stolen the stars. Every game wins one back!")),
    Chapter(2, "112222", 1.79, say("Swift fireflies"), {"blue_steps": 2, "red": 0.18},
            say("The fireflies have grown swift. Blue now gives two steps!")),
    Chapter(4, "112222", 1.65, say("The brambles"), {"brambles": 0.04, "red": 0.28},
            say("Brambles grow on the paths. Nobody can walk through a green light.")),
    Chapter(6, "112222", 1.56, say("The fox"), {"vortices": 0.4, "red": 0.37, "red_faces": 2.3},
            say("A fox chases the vortex away. Now the lights stay longer where they are.")),
    Chapter(8, "112222", 1.05, say("The wandering wisp"),
            {"stride": 3, "red": 0.41, "red_faces": 2.8},
            say("A violet wisp wanders about. Watch it: it hides red lights wherever it goes.")),
    Chapter(10, "1122223", 1.49, say("The unicorn"), {"white": 0.21, "red": 0.45},
            say("A unicorn hides white lights. On a blue roll, white gives five steps!")),
    Chapter(12, "1122223", 1.86, say("The fog"), {"in_fog": ("blue",), "stride": 0},
            say("The wisp is lost in the fog. There, red catches you on a blue roll too.")),
    Chapter(14, "1122223", 1.44, say("Deep snow"), {"move_steps": 4, "red": 0.54, "white": 0.25},
            say("The snow is so deep that you can walk only four steps.")),
    Chapter(17, "1122223", 1.49, say("The howling wolf"), {"catching": ("red", "shadow")},
            say("A wolf howls at every shadow. That wakes the red lights, and they catch you.")),
    Chapter(20, "1122223", 1.45, say("The red moon"), {"red": 0.62},
            say("The red moon rises. There are more red lights than ever!")),
    Chapter(23, "1122223", 1.8, say("The great serpent"), {"coils": True, "red": 0.7},
            say("A great serpent winds round the clearing. The red lights are its coils.")),
    Chapter(26, "1122234", 2.05, say("The night dragon"),
            {"stride": 4, "catching": ("red", "shadow", "blue"), "in_fog": (), "move_steps": 5},
            say("The night dragon melts the snow! Its trail turns red, and every roll wakes red.")),
)
# fmt: on
RULES = list(accumulate(CHAPTERS, lambda old, new: old._replace(**new.twist), initial=Rules()))[1:]
FINALE, ALL_STARS = len(CHAPTERS), CHAPTERS[-1].stars


class Progress(NamedTuple):
    stars: int
    is_told: bool = False  # the last chapter has been won

    @classmethod
    def of(cls, context: Context) -> "Progress":
        stars = (kept := context.kept("adventure")).get("stars")
        return cls(max(stars, 0) if isinstance(stars, int) else 0, "told" in kept)

    def add_star(self, context: Context, chapter_won: int) -> None:
        """A finale that was still under way when parents started anew does not end the story."""
        told = {"told": True} if chapter_won == self.chapter == FINALE else {}
        context.kept("adventure").update(told, stars=self.stars + 1)

    @property
    def chapter(self) -> int:
        return sum(chapter.stars <= self.stars for chapter in CHAPTERS)

    @property
    def to_go(self) -> int:
        return next((c.stars - self.stars for c in CHAPTERS if c.stars > self.stars), 0)

    @property
    def has_opened(self) -> bool:
        """Whether no game has been finished since a chapter opened."""
        return self.stars == CHAPTERS[self.chapter - 1].stars

    @property
    def outlook(self) -> Message:
        if self.is_told:
            return say("The story is told. Now you may play any chapter.")
        if self.has_opened or not self.to_go:
            return say("A chapter is waiting for you! Start a new game to play it.")
        return say_count(
            "One more star opens a chapter.", "{count} more stars open a chapter.", self.to_go
        )
