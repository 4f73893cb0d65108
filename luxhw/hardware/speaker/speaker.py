"""The one speaker that all boards share. No call waits, and none fails.

Orders go through a thread, which finds the card, to `luxhw.hardware.speaker.player`, which plays.
With no card there is no player, and a look for one is made only when there is a sound to play.
"""

import json
import logging
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

from luxhw.errors import Problem
from luxhw.hardware.cures import how_to_install
from luxhw.hardware.settings import ForestSettings
from luxhw.hardware.speaker import soundcards
from luxhw.messages import Message, Value, say
from luxhw.sound.voice import Voice

log = logging.getLogger(__name__)

LOOK_EVERY_S = 2.0
CLOSE_S = 1.0
# By the kind of failure that the player reports.
_CURES = {
    "library": how_to_install("sound"),
    "busy": say("Stop the other program that plays on it, such as a desktop's sound server."),
    "forbidden": say("Its user must be in the audio group. Run the installer again."),
    "format": say('Under [sound], write its name as "plughw:CARD=NAME".'),
}
_PLUG_IN = say('Plug it in. Or under [sound], set device to "auto" or to a name from: aplay -L')


def does_not_play(device: str | None, kind: str, error: Value) -> Problem:
    cause = say("The speaker {device} does not play ({error}).", device=device or "", error=error)
    return Problem(cause, _CURES.get(kind, _PLUG_IN), kind)


class Speaker:
    def __init__(
        self,
        sound: soundcards.SoundSettings,
        forest: ForestSettings,
        voice: Voice,
        root: Path = Path("/"),
    ) -> None:
        # Set it to change the language.
        self.voice = voice
        self.device: str | None = None
        self.is_open = False
        self.fault: Problem | None = None
        self._sound, self._forest, self._root = sound, forest, root
        self._volume = sound.volume
        self._awake: set[str] = set()
        self._orders: SimpleQueue[tuple[Any, ...] | None] = SimpleQueue()
        self._thread = Thread(target=self._pass_orders_on, name="speaker", daemon=True)
        self._player: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        if self._sound.device != "off":
            self._thread.start()
            self._order("use")

    def close(self) -> None:
        if self._thread.is_alive():
            self._orders.put(None)
            self._thread.join(2 * CLOSE_S)

    def set_awake(self, board: str, awake: bool) -> None:
        """The device is open while any board is awake, and the volume is above 0."""
        if awake != (board in self._awake):
            self._awake ^= {board}
            self._order("use")

    def set_volume(self, volume: float) -> None:
        if volume != self._volume:
            self._volume = volume
            self._order("use")

    def cue(self, board: str, notes: Sequence[float], note_s: float, timbre: str) -> None:
        self._order("cue", board, notes, note_s, timbre)

    def speak(self, board: str, lines: Sequence[Message]) -> None:
        """Replaces this board's lines, and cuts off an outdated one, even mid-word.

        Leading lines that have not changed are not said again. A line that has not been
        rendered is skipped. If another board is speaking, this one waits.
        """
        self._order("speak", board, lines)

    def status(self) -> dict[str, Any]:
        return {
            "device": self.device,
            "open": self.is_open,
            "fault": self.fault,
            "volume": self._volume,
            "language": self.voice.language,
        }

    def _order(self, *order: Any) -> None:
        if self._thread.is_alive():
            volume = self._volume if self._awake else 0
            self._orders.put((time.monotonic(), volume, *order))

    def _pass_orders_on(self) -> None:
        looked_at, using = -inf, None
        while order := self._orders.get():
            given_at, volume, kind, *details = order
            try:
                if given_at >= looked_at + LOOK_EVERY_S or kind == "use":
                    looked_at = given_at
                    self.device = soundcards.choose(self._sound, self._forest, self._root)
                    if self._player and (not self.device or self._player.poll() is not None):
                        self._end_player()
                    if not self.device:
                        self.fault = None
                    elif not self._player:
                        self._player, using = self._start_player(), None
                wanted = self.device if volume else None, volume
                if using != wanted:
                    using = wanted
                    self._send(given_at, "use", *using)
                if kind == "speak":
                    voice, (board, lines) = self.voice, details
                    details = [board, [str(voice.file(text)) for text in voice.texts(lines)]]
                if kind != "use":
                    self._send(given_at, kind, *details)
            except Exception as error:
                self._end_player()
                stuck = isinstance(error, BlockingIOError | BrokenPipeError)
                self._failed("other", say("no answer") if stuck else str(error))
        self._end_player()

    def _start_player(self) -> subprocess.Popen[bytes]:
        # In a session of its own, so that it outlives a Ctrl-C for long enough to fade out.
        player = subprocess.Popen(
            [sys.executable, "-P", "-m", "luxhw.hardware.speaker.player"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # ALSA would repeat its complaints at every try
            start_new_session=True,
        )
        assert player.stdin
        os.set_blocking(player.stdin.fileno(), False)
        Thread(target=self._take_reports, args=(player,), name="speaker", daemon=True).start()
        return player

    def _send(self, *order: object) -> None:
        if self._player and self._player.stdin:
            os.write(self._player.stdin.fileno(), json.dumps(order).encode() + b"\n")

    def _end_player(self) -> None:
        player, self._player = self._player, None
        if player and player.stdin:
            player.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                player.wait(CLOSE_S)
            player.kill()
        self.is_open = False

    def _take_reports(self, player: subprocess.Popen[bytes]) -> None:
        assert player.stdout
        with player.stdout as reports:
            for report in reports:
                is_open, kind, error = json.loads(report)
                if kind:
                    self._failed(kind, error)
                elif is_open and self.fault:
                    log.info("The speaker works again.")
                    self.fault = None
                self.is_open = is_open
        player.wait()

    def _failed(self, kind: str, error: Value) -> None:
        # A speaker that `auto` had found may be unplugged at will.
        if self._sound.device == "auto" and kind == "absent":
            return
        fault = does_not_play(self.device, kind, error)
        if fault != self.fault:
            log.warning("%s", fault)
        self.fault = fault
