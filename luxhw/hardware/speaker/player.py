"""The process that plays: it takes orders as lines of JSON, mixes, and writes to ALSA.

It is a process because pyalsaaudio holds the interpreter while it opens a device, so in a thread
a slow card would delay presses. It imports little, to stay small. It answers with a line
whenever its state changes, and ends when its input does.
"""

import errno
import json
import os
import select
import time
from contextlib import suppress
from typing import Any

from luxhw.hardware.speaker.card_level import CardLevel
from luxhw.sound.mixer import FADE_BLOCKS, Mixer
from luxhw.sound.samples import BLOCK, BLOCK_S, RATE, to_pcm

# The device's buffer, in blocks. It doubles if it keeps running dry, since each gap is a click.
BUFFER_BLOCKS, MAX_BUFFER_BLOCKS = 4, 32
GAPS_TO_GROW, GAPS_WITHIN_S = 3, 10.0
# A cue that has waited longer than this no longer belongs to what the lights show.
LATE_S = 0.5
RETRY_S = 1.0
# The card's level is set again before a sound, as the system may have changed it, during boot.
LEVEL_EVERY_S = 3.0
# A card blocks each write until it has room. This paces a device that does not, such as a file.
_FASTEST_BLOCK_S = 0.97 * BLOCK_S
_QUIET = bytes(2 * BLOCK)
_WRONG_FORMAT = "Wrong format"
# The kind of each failure, by its text, since pyalsaaudio gives no error number.
_KINDS = {os.strerror(errno.EBUSY): "busy", os.strerror(errno.EACCES): "forbidden"}
_KINDS |= dict.fromkeys(map(os.strerror, (errno.ENOENT, errno.ENODEV, errno.ENXIO)), "absent")
_KINDS |= {_WRONG_FORMAT: "format"}


class Player:
    """An open device is fed silence between sounds: amplifiers pop when their signal stops."""

    def __init__(self) -> None:
        self._mixer = Mixer()
        self._device: str | None = None
        self._pcm: Any = None
        self._buffer_blocks = BUFFER_BLOCKS
        self._gaps: list[float] = []
        self._level = CardLevel()
        self._buffer_frames, self._is_running = 0, False
        self._due = self._retry_at = self._level_due = 0.0

    def run(self) -> None:
        unread = b""
        while True:
            wait_s = max(self._due - time.monotonic(), 0) if self._pcm else None
            if select.select([0], [], [], wait_s)[0]:
                if not (data := os.read(0, 65536)):
                    return self._close()
                *orders, unread = (unread + data).split(b"\n")
                for order in orders:
                    self._obey(*json.loads(order))
            else:
                self._feed()

    def _obey(self, given_at: float, order: str, *details: Any) -> None:
        if order == "use":
            device, self._mixer.volume = details
            if device != self._device:
                self._close()
                self._device, self._retry_at = device, 0
                _report(False)
        if self._device and not self._pcm and time.monotonic() >= self._retry_at:
            self._open()
        if self._pcm and time.monotonic() >= self._level_due:
            self._level.set_full()
            self._level_due = time.monotonic() + LEVEL_EVERY_S
        if order == "cue" and time.monotonic() < given_at + LATE_S:
            self._mixer.cue(*details)
        elif order == "speak":
            self._mixer.speak(*details)
        if not self._pcm:
            self._mixer.drop()

    def _open(self) -> None:
        try:
            import alsaaudio

            self._pcm = alsaaudio.PCM(
                device=self._device,
                rate=RATE,
                channels=1,
                periodsize=BLOCK,
                periods=self._buffer_blocks,
            )
            took = self._pcm.info()
            if (took["rate"], took["channels"], took["format_name"]) != (RATE, 1, "S16_LE"):
                raise ValueError(_WRONG_FORMAT)
            self._buffer_frames, self._is_running = took["buffer_size"], False
            self._level.card = took["card_no"]
        except Exception as error:
            self._fail(error)
        else:
            _report(True)

    def _feed(self) -> None:
        now = time.monotonic()
        self._due = max(self._due, now - self._buffer_frames / RATE) + _FASTEST_BLOCK_S
        block = self._mixer.next_block()
        data = to_pcm(block) if any(block) else _QUIET
        try:
            if self._is_running and self._pcm.write(data) < 0:  # it ran dry, and took nothing
                self._is_running = False
                self._gaps = [at for at in self._gaps if at > now - GAPS_WITHIN_S] + [now]
            if not self._is_running:
                # A stream starts at its first write, so that write must fill the whole buffer.
                self._pcm.write(data.rjust(2 * self._buffer_frames, b"\0"))
                self._is_running = True
        except Exception as error:
            self._fail(error)
        if len(self._gaps) >= GAPS_TO_GROW and self._buffer_blocks < MAX_BUFFER_BLOCKS:
            self._pcm, self._gaps, self._buffer_blocks = None, [], 2 * self._buffer_blocks
            self._open()

    def _close(self) -> None:
        if self._pcm:
            self._mixer.fade_out()
            with suppress(Exception):
                for _ in range(FADE_BLOCKS + 1):
                    self._pcm.write(to_pcm(self._mixer.next_block()))
                self._pcm.close()
        self._release()

    def _release(self) -> None:
        self._pcm, self._level_due = None, 0.0
        self._level.restore()

    def _fail(self, error: Exception) -> None:
        self._release()
        self._retry_at = time.monotonic() + RETRY_S
        self._mixer.drop()
        _report(False, _kind_of(error), str(error).partition(" [")[0])


def _kind_of(error: Exception) -> str:
    if isinstance(error, ImportError):
        return "library"
    return next((kind for text, kind in _KINDS.items() if text in str(error)), "other")


def _report(is_open: bool, kind: str = "", error: str = "") -> None:
    with suppress(BrokenPipeError):
        os.write(1, json.dumps([is_open, kind, error]).encode() + b"\n")


if __name__ == "__main__":
    Player().run()
