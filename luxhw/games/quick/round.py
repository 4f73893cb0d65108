"""What both games share: their entry in the menu, joining, the score, and playing again."""

from abc import abstractmethod
from collections.abc import Sequence
from math import inf

from luxhw.api import (
    BUTTONS,
    DIGIT_HEIGHT,
    WHITE,
    Canvas,
    Context,
    Cue,
    Json,
    Message,
    Mode,
    Play,
    Rule,
    Seating,
    Topic,
    dim,
    draw_countdown,
    draw_number,
    number_width,
    pulse,
    rgb,
    say,
    sentences,
)
from luxhw.games.quick.shapes import SIDES, ripple

GOLD = rgb("ffc020")
# A round begins this long after the last player has joined, and is dropped if nobody presses.
JOIN_S, IDLE_S = 4.0, 20.0
CHEER_S, NUMBER_S = 2.5, 2.0
NOTES = {"black": 392, "red": 523, "green": 659, "blue": 784}
JOIN, RECORD = say("Who plays? Press the button on your side."), say("A new best score!")
AGAIN = say("Press your button to play again.")


class Round(Play):
    """Goes from "joining" to "playing" to "over". Whoever presses is in, also late."""

    acknowledges = wants_hints = False
    # The one sentence that explains the game.
    rule: Message

    def __init__(self, context: Context, mode_id: str) -> None:
        self.context, self.rng, self.kept = context, context.rng, context.kept(mode_id)
        self.pressed_at = dict.fromkeys(SIDES, -inf)
        self.gather()

    @abstractmethod
    def start(self) -> None: ...
    @abstractmethod
    def press(self, key: str, at: float) -> None: ...
    @abstractmethod
    def advance(self) -> None: ...
    @abstractmethod
    def draw_round(self, canvas: Canvas) -> None: ...
    @abstractmethod
    def draw_player(self, canvas: Canvas, key: str, level: float) -> None: ...

    def gather(self) -> None:
        self.phase, self.since, self.players = "joining", inf, list[str]()

    def end(self, news: Message, cheer: bytes | None, score: int, record: str) -> None:
        """`cheer` is the colour of a win. `record` names the best score that this competes with."""
        self.phase, self.since, self.cheer, self.score = "over", self.now, cheer, score
        self.news, self.best = [news], self.kept.get(record, 0)
        if score > self.best:
            self.kept[record] = self.best = score
            self.news.append(RECORD)
        self.cue(Cue("won", (523, 659, 784, 1047, 1319)) if cheer else Cue("lost", (523, 440, 392)))

    def key_down(self, key: str, at: float) -> None:
        # Hands that are still playing must not wipe the score away.
        is_meant = at > max(self.since + CHEER_S + NUMBER_S, self.pressed_at[key] + 1)
        if self.phase == "over" and is_meant:
            self.gather()
        if self.phase != "over" and key not in self.players:
            self.players.append(key)
            self.since = at if self.phase == "joining" else self.since
            self.cue(Cue("join", (NOTES[key],), timbre="pluck"))
        if self.phase == "playing":
            self.press(key, at)
        self.pressed_at[key] = at

    def tick(self) -> None:
        if self.phase == "joining" and self.now >= self.since + JOIN_S:
            self.phase, self.since = "playing", self.now
            self.cue(Cue("go", (523, 523, 784)))
            self.start()
        if self.phase == "playing":
            if self.now > max(self.pressed_at.values()) + IDLE_S:
                self.gather()
            else:
                self.advance()

    def draw(self, canvas: Canvas) -> None:
        elapsed = self.now - self.since
        if self.phase == "playing":
            self.draw_round(canvas)
        elif self.phase == "joining":
            if self.players:
                draw_countdown(canvas, 1 - elapsed / JOIN_S, dim(WHITE, 0.4))
            for key in SIDES:
                level = 1 if key in self.players else 0.5 * pulse(self.now, 0.6)
                self.draw_player(canvas, key, level)
        elif elapsed < CHEER_S:
            self.draw_round(canvas)
            for after_s in (0.6, 1.3) if self.cheer else ():
                ripple(canvas, 0, (elapsed - after_s) / 1.2, 1.4, self.cheer or GOLD)
        else:
            self._draw_score(canvas, int((elapsed - CHEER_S) / NUMBER_S))

    def _draw_score(self, canvas: Canvas, turn: int) -> None:
        """The score faces each player in turn. Then the best does, in gold."""
        lap, seat = divmod(turn, len(self.players))
        number = self.best if lap % 2 else self.score
        scale = min(canvas.width, canvas.height) // 8
        with canvas.facing(self.players[seat]) as seen:
            left, top = seen.width - number_width(number, scale), seen.height - DIGIT_HEIGHT * scale
            draw_number(
                seen, number, (left // 2, top // 2), GOLD if number == self.best else WHITE, scale
            )
            seen.box(0, seen.height - 1, seen.width, 1, dim(self.cheer or WHITE, 0.6))

    def spoken(self) -> Sequence[Message]:
        if self.phase == "over":
            return [*self.news, AGAIN]
        return [self.rule] if self.players else [JOIN]

    def prompt(self) -> Message:
        if self.phase != "over":
            return sentences(*self.spoken())
        score = say("Score: {score}. Best: {best}.", score=self.score, best=self.best)
        return sentences(*self.news, score, AGAIN)

    def invited(self) -> Sequence[str]:
        return [key for key in BUTTONS if key not in self.players and self.phase == "joining"]

    def moment(self) -> object:
        return self.phase

    def saved(self) -> Json:
        """A round is too short to keep. This only makes the board wake into the same game."""
        return {"played": True}

    @property
    def shows_ending(self) -> bool:
        return self.phase == "over"


class QuickGame(Mode):
    round_type: type[Round]
    how_to_play: Sequence[Rule]
    # All that a round may say of its result.
    endings: Sequence[Message]

    def begin(self, context: Context, seating: Seating) -> Round:
        return self.round_type(context, self.id)

    def lines(self, context: Context) -> list[Message]:
        return [JOIN, self.round_type.rule, RECORD, AGAIN, *self.endings]

    def rules(self, context: Context) -> list[Topic]:
        return [Topic(say("How to play"), self.how_to_play)]
