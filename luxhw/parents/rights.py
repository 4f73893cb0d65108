"""Who may do a parent's task: whoever knows the PIN, or with no PIN, a parent's device."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from hashlib import sha256
from math import ceil

from luxhw.errors import Refused
from luxhw.messages import say, say_count
from luxhw.parents import codes, hash_file, pin_file
from luxhw.parents.denied import Denied
from luxhw.parents.pairing import Device
from luxhw.store import Note
from luxhw.store.card import CardStore

log = logging.getLogger(__name__)

# The wait after 0, 1, 2... wrong PINs in a row. The last holds from then on.
WAITS_S = 0, 0, 0, 0, 0, 60, 120, 240, 480, 900
# Children's devices are counted apart, so that their guessing keeps no parent waiting.
WRONG_PINS = Note[int]("wrong_pins", int, 0, backed_up=False)
CHILDRENS_WRONG_PINS = WRONG_PINS.of("children")


def is_parents(device: Device | None) -> bool:
    """None is the machine itself."""
    return device is None or device.parent


class Rights:
    def __init__(self, store: CardStore, clock: Callable[[], float]) -> None:
        self._store, self._clock = store, clock
        # A Pi cannot tell how long it was off, so after a start a wait begins again.
        started = clock()
        self._guessed_at: dict[str, float] = defaultdict(lambda: started)
        # By device: a digest of its last guess, and whether that was right. A repeated guess is
        # not counted again, so a script that still sends an old PIN slows nobody.
        self._last: dict[str, tuple[bytes, bool]] = {}
        self._one_at_a_time = asyncio.Lock()

    async def demand(self, device: Device | None, guess: str) -> None:
        """Raises `Denied`, unless this device with this guess at the PIN counts as a parent."""
        async with self._one_at_a_time:
            line = await asyncio.to_thread(pin_file.read, self._store.folder)
            if line is None:
                if not is_parents(device):
                    raise Denied(
                        say("This device may only play. A parent can allow more, under Devices.")
                    )
                return
            if line == hash_file.DAMAGED:
                reason = say("The stored PIN is damaged. Choose “Forgotten?” to remove it.")
                raise Denied(reason, pin_helps=True)
            if not guess:
                raise Denied(
                    say("This needs the parents' PIN. A script sends it in the header Luxhw-Pin."),
                    pin_helps=True,
                )
            who, digest = device.id if device else "", sha256(line + guess.encode()).digest()
            # Taken out first, or a device could try guesses against it during a wait.
            last, right = self._last.pop(who, (b"", False))
            if digest != last:
                count = WRONG_PINS if is_parents(device) else CHILDRENS_WRONG_PINS
                right = await self._try(line, guess, count)
            self._last[who] = digest, right
            if not right:
                raise Denied(say("That is not the PIN."), pin_helps=True)

    async def _try(self, line: bytes, guess: str, count: Note[int]) -> bool:
        wrong = self._store.get(count)
        wait_s = WAITS_S[min(max(wrong, 0), len(WAITS_S) - 1)]
        if (left_s := ceil(self._guessed_at[count.key] + wait_s - self._clock())) > 0:
            wait = say_count(
                "That was too many wrong PINs. Try again in a minute.",
                "That was too many wrong PINs. Try again in {count} minutes.",
                ceil(left_s / 60),
            )
            raise Denied(wait, left_s, pin_helps=True)
        right = await asyncio.to_thread(pin_file.matches, line, guess)
        self._guessed_at[count.key] = self._clock()
        self._store.put(count, 0 if right else wrong + 1)
        if not right:  # on the card before the answer, so that pulling the plug gains nothing
            await asyncio.to_thread(self._store.flush)
        return right

    async def set_pin(self, pin: str | None) -> str | None:
        """None removes the PIN. A new one comes with the code that recovers from forgetting it."""
        async with self._one_at_a_time:
            try:
                recovery_code = await asyncio.to_thread(self._write, pin)
            except OSError as error:
                log.warning("The PIN cannot be changed: %s", error)
                raise Refused(
                    say("The PIN is unchanged. Check that the card is not full or read-only.")
                ) from None
            for count in WRONG_PINS, CHILDRENS_WRONG_PINS:
                self._store.put(count, 0)
        log.info("The PIN was %s.", "set" if pin else "removed")
        return recovery_code

    def _write(self, pin: str | None) -> str | None:
        if not pin:
            pin_file.remove(self._store.folder)
            return None
        pin_file.write(self._store.folder, pin)
        try:
            return codes.renew(self._store.folder, codes.RECOVERY)
        except OSError:  # the PIN is set all the same, and the last code still works
            return None
