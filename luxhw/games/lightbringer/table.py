"""Light Bringer on the keypad and the lights."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import inf

from luxhw.api import (
    COVERED,
    KEYPAD,
    PLAIN,
    Canvas,
    Cell,
    Context,
    Match,
    Message,
    Refused,
    Scene,
    Table,
    View,
    parse_cell,
    say,
)
from luxhw.games.lightbringer import clips, lines, pictures, signs, words
from luxhw.games.lightbringer.bits import bits_of, spot_at, swell
from luxhw.games.lightbringer.cards import CARDS
from luxhw.games.lightbringer.controls import DIRECTION_KEYS, UNDO, Controls, Placing
from luxhw.games.lightbringer.lights import GAP, SPARK, WALL, ArenaLights, Geometry, draw_corners
from luxhw.games.lightbringer.position import AVATARS
from luxhw.games.lightbringer.rules import LightBringerState
from luxhw.games.lightbringer.story import Move
from luxhw.games.lightbringer.view import ArenaTableView, changes_view

# How long a card's face shows before its preview, and the corners after a press.
FACE_S, ACKNOWLEDGE_S = 1.5, 0.35
BOT_PAUSE_S = 0.25
# A turn with nothing left to do ends after DONE_S. At the brisk pace, a turn with no shot left
# ends after SPENT_S, even if a step or a card is left.
DONE_S, SPENT_S = 3.0, 6.0
# A # that comes this soon after that was meant for the turn that has ended, and is dropped.
LATE_S = 2.0
# How long an origin's number shows after an arrow, and the way out after a refusal.
NUMBER_S, WAY_OUT_S = 1.5, 3.0
# Signs for the keys 5 and # cover part of the arena. So they show only for a moment, and only
# until the household has finished this many games.
SIGN_S, SIGN_GAMES = 2.0, 2


class LightBringerTable(Table[LightBringerState]):
    accept_key = "5"
    # The board's own response would cover the gauges just as they change.
    acknowledges = False

    def __init__(self, context: Context, match: Match[LightBringerState]) -> None:
        super().__init__(context, match)
        self._geometry = geometry = Geometry(self.state.arena)
        if not geometry.fit(context.width, context.height)[0]:
            reason = say(
                "This game needs {columns}×{rows} lights, and the matrix has {width}×{height}. "
                "Set it back, or start a new game."
            )
            raise Refused(context.too_small(reason, columns=geometry.width, rows=geometry.height))
        self._lights = ArenaLights(geometry, self.state, context.colourblind)
        self._placing: Placing | None = None
        self._controls: Controls | None = None
        # When the card on show gives way to its preview.
        self._preview_at = inf
        self._pressed_at, self._presses = -inf, 0
        self._ended_itself_at = self._refused_at = -inf
        self._last_key = ""
        self.state_changed()

    # Keys.

    def key_down(self, key: str, at: float) -> None:
        self._pressed_at = self.now  # the menu key taps only on its release, but must show at once

    def tap(self, key: str) -> None:
        self._pressed_at, self._presses = self.now, self._presses + 1
        self._last_key, self._refused_at = key, -inf
        scoring = self.scene() == clips.SCORE
        if key == "0" or (scoring and key in "5*"):
            self.skip_clips()  # anyone may look, whoever's turn it is
            if not scoring:
                self.show([clips.score(self._lights_of(self.state))])
        elif key != "#" or self.now >= self._ended_itself_at + LATE_S:
            try:
                super().tap(key)
            except Refused:
                self._refused_at = self._preview_at = self.now
                raise

    def submit(self, action: str) -> None:
        super().submit(action)
        if action != "undo":
            self._end_if_done()

    def choose(self, key: str) -> None:
        keys = self._placing or self._controls
        assert keys is not None
        action = keys.press(key)
        if action == UNDO and (self.match.can_undo or self.countdown() is None):
            self.undo()
        elif action and action != UNDO:
            self.act(action)
        self.stop_countdown()
        if action != UNDO and self._controls and not self._controls.slot:
            self._end_if_spent()
        face_s = FACE_S + (self.clip.seconds if self.clip else 0)
        self._preview_at = self.now if key in DIRECTION_KEYS else self.now + face_s

    def choices(self) -> Sequence[str]:
        if self._controls:
            return self._controls.choices(self.match.can_undo)
        return self._placing.choices() if self._placing else []

    def key_marks(self) -> Mapping[str, Sequence[Cell]]:
        """The gauges fill the edges, so only keys of the keypad's last row are marked.

        The cells that shimmer round the avatar stand for the arrows.
        """
        marks: dict[str, Sequence[Cell]] = dict.fromkeys(KEYPAD, ())
        right, bottom = self._geometry.width - 1, self._geometry.height - 1
        if self._controls and not self.scene().covers_board:
            marks["D"] = self._magnified((right - 1, bottom), (right, bottom - 1))
            if self.state.is_spent:
                marks["#"] = self._magnified(*((right - x, bottom) for x in (6, 5, 4)))
            if self.countdown() is not None or self._controls.slot:
                marks["*"] = self._magnified((1, bottom), (0, bottom - 1))
        return marks

    def key_towards(self, action: str) -> str:
        """The next key to press, for a legal action. Avatars are placed in order."""
        return self._controls.key_towards(action) if self._controls else "5"

    def turn(self) -> object:
        state = self.state
        return state.placed, state.running and state.turn[:3]

    def state_changed(self) -> None:
        state, controls = self.state, self._controls
        self._placing = Placing(state) if state.placing else None
        self._preview_at, self._ended_itself_at = inf, -inf
        self.wants_hints = not self.finished  # a hint would hide the crown and the score
        if not state.running:
            self._controls = None
        elif controls and controls.state.turn[:3] == state.turn[:3]:
            controls.follow(state)
        else:
            self._controls = Controls(state)

    # Time.

    def wake(self) -> None:
        super().wake()
        if self.state.running and not self.clip:
            self.show([clips.spotlight(self._lights_of(self.state))])
        self._end_if_done()

    def _end_if_done(self) -> None:
        if self.deciding and self.state.legal() == ["end"]:
            self.count_down(DONE_S, self._run_out)

    def _end_if_spent(self) -> None:
        """After a key only: the board cannot tell whether someone at a page is still choosing."""
        if self.context.brisk and self.deciding and self.state.is_spent:
            self.count_down(SPENT_S, self._run_out)
        self._end_if_done()

    def _run_out(self) -> None:
        self.act("end")
        self._ended_itself_at = self.now

    def pause_s(self) -> float:
        return 3 * BOT_PAUSE_S if self.state.placing else BOT_PAUSE_S

    def clips_for(
        self, before: LightBringerState, action: str, after: LightBringerState
    ) -> Iterable[clips.ArenaClip]:
        by_bot = not self.match.seating.is_human(before.to_act)
        move = Move(before, action, after)
        told = clips.Animation(move, self._lights_of(before), self._lights_of(after)).clips(by_bot)
        line = lines.news(move, self.name)
        return [clip if n else replace(clip, line=line) for n, clip in enumerate(told)]

    def advice(self) -> Message:
        return lines.advice(self._controls)

    def spoken(self) -> Sequence[Message]:
        slot = self._controls and self._controls.slot
        return [*super().spoken(), *([CARDS[slot.card].text] if slot else [])]

    # Lights.

    def draw(self, canvas: Canvas) -> None:
        geometry = self._geometry
        fits = (canvas.width, canvas.height) == (geometry.width, geometry.height)
        picture = canvas if fits else Canvas(geometry.width, geometry.height)
        super().draw(picture)
        if self.now < self._pressed_at + ACKNOWLEDGE_S:
            # The diagonals take turns, so that a second quick press shows too.
            draw_corners(picture, SPARK, self._presses % 2)
        if not fits:
            geometry.project(picture, canvas)

    def lights_towards(self, action: str) -> list[Cell]:
        """For a lesson: the next key's sign, and the cell to shoot, unless an avatar is on it."""
        key = self.key_towards(action)
        has_own_sign = key in "5*" or (key == "#" and self._shows_end_key)
        cells = [] if has_own_sign else [(8 + x, 10 + y) for x, y in signs.printed_on(key)]
        cell = parse_cell(action.removeprefix("shoot "))
        if cell and not self.state.occupied >> spot_at(*cell) & 1:
            cells.append(self._geometry.cell(spot_at(*cell)))
        return self._magnified(*cells)

    def _magnified(self, *cells: Cell) -> list[Cell]:
        scale, (left, top) = self._geometry.fit(self.context.width, self.context.height)
        return [
            (left + x * scale + dx, top + y * scale + dy)
            for (x, y), dx, dy in product(cells, range(scale), range(scale))
        ]

    def state_scene(self) -> Scene:
        if self._controls and self._controls.slot:
            return PLAIN if self.now >= self._preview_at else COVERED
        covered = self.finished and pictures.ending_covers_arena(self.now - self.since)
        return COVERED if covered else PLAIN

    def draw_state(self, canvas: Canvas) -> None:
        lights, controls = self._lights_of(self.state), self._controls
        if self._placing:
            self._draw_placing(canvas, lights, self._placing)
        elif not controls:
            pictures.draw_ending(lights, self.state.winners or (), canvas, self.now - self.since)
        elif controls.way_out and self.now < self._refused_at + WAY_OUT_S:
            lights.draw_dimmed(canvas)
            signs.draw_key(canvas, lights, controls.way_out)
        elif not controls.slot:
            self._draw_turn(canvas, lights, controls)
        elif self.now >= self._preview_at:
            pictures.draw_preview(lights, controls, canvas, self.now - self._preview_at)
        else:
            pictures.draw_face(lights, controls.slot, canvas)

    def _draw_placing(self, canvas: Canvas, lights: ArenaLights, placing: Placing) -> None:
        lights.draw(canvas)
        if self.match.bot_to_act:
            lights.wink(canvas, self.now)
            return
        offered = placing.origins[placing.offered - 1]
        idle_s = self.now - max(self.since, self._pressed_at)
        if self._last_key in DIRECTION_KEYS and idle_s < NUMBER_S:
            signs.draw_tally(canvas, lights, placing.offered, offered)
        elif self.experience < SIGN_GAMES and NUMBER_S <= idle_s % 12 < NUMBER_S + SIGN_S:
            signs.draw_key(canvas, lights, "5")
        taken = bits_of(placing.origins[origin - 1] for origin in placing.taken)
        lights.paint(canvas, taken, lights.team.avatar)
        lights.wink(canvas, self.now, but=taken)
        lights.pulse(canvas, offered, self.now)
        for avatar in range(AVATARS):  # the top edge counts up to the avatar that is being placed
            colour = lights.team.avatar if avatar <= len(placing.taken) else WALL
            canvas.box(GAP + 2 + 3 * avatar, 0, 2, 1, colour)

    def _draw_turn(self, canvas: Canvas, lights: ArenaLights, controls: Controls) -> None:
        state = self.state
        lights.draw(canvas)
        if self.context.colourblind:
            lights.breathe(canvas, state.turn.seat, self.now, depth=0.35)
        if self.deciding:
            walks, shots = controls.offers()
            if state.is_spent and self._shows_end_key:
                signs.draw_end_key(canvas, lights, swell(1 << state.spot) & state.arena.cells)
            lights.shimmer(canvas, walks, lights.team.origin, self.now)
            lights.shimmer(canvas, shots, lights.shot_colours[0], self.now)
            if controls.arrows != "both":  # their range shows at the far end of their gauge
                row = 0 if controls.arrows == "walk" else canvas.height - 1
                pips = controls.distance
                canvas.box(canvas.width - GAP - pips, row, pips, 1, lights.team.avatar)
            if (share := self.countdown()) is not None:
                signs.draw_time_left(canvas, share)
        lights.wink(canvas, self.now)
        lights.pulse(canvas, state.spot, self.now)

    @property
    def _shows_end_key(self) -> bool:
        """After the last shot, and after a refusal, which suggests that the player is stuck."""
        just_spent = self.experience < SIGN_GAMES and self.now < self.since + SIGN_S
        return just_spent or self.now < self._refused_at + SIGN_S

    def _lights_of(self, state: LightBringerState) -> ArenaLights:
        colourblind = self.context.colourblind
        if self._lights.position is not state or self._lights.colourblind != colourblind:
            self._lights = ArenaLights(self._geometry, state, colourblind)
        return self._lights

    # The page.

    def describe(self, before: LightBringerState, action: str, after: LightBringerState) -> Message:
        return words.event(Move(before, action, after), self.name)

    def is_news(self, before: LightBringerState, action: str, after: LightBringerState) -> bool:
        return words.is_news(Move(before, action, after))

    def why_no_undo(self) -> Message:
        if self.deciding and self.match.actions:
            if self.match.actions[-1].startswith("buy"):
                return say("A purchase turns up a new card, so it stands.")
            return say("There is nothing to take back in this turn.")
        return super().why_no_undo()

    def view(self) -> ArenaTableView:
        return {**super().view(), "changes": changes_view(self.since_last_turn())}

    def state_prompt(self) -> Message:
        seat = self.state.to_act
        if not isinstance(seat, int):
            return words.result(self.state, self.name)
        if self.match.bot_to_act:
            return say("The computer is playing for {name}.", name=self.name(seat))
        if self._controls:
            return words.turn_prompt(self._controls, self.name(seat))
        return say("{name}: place your three avatars on your origins.", name=self.name(seat))

    def selection(self) -> View:
        keys = self._placing or self._controls
        return keys.view() if keys else {}
