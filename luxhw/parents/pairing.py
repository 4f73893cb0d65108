"""Pairing: a code buys a device a token, which is kept as a hash.

Children can call up the board's own code, so it pairs a device that may only play.
"""

import asyncio
import operator
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from luxhw.errors import Refused
from luxhw.messages import say, say_count, sentences
from luxhw.parents import codes
from luxhw.parents.denied import Denied
from luxhw.store import Note, Store

MAX_DEVICES = 20
CODE_S = 120.0
# Wrong guesses that spend the board's code, or that a parents' code takes in `GUESSING_S`.
MAX_GUESSES, GUESSING_S = 5, 60


@dataclass(frozen=True)
class Device:
    id: str
    name: str
    paired_at: int
    hash: str
    # True for those that were paired before devices had roles.
    parent: bool = True


DEVICES = Note[list[Device]]("devices", list[Device], [], backed_up=False, join=operator.add)


class Devices:
    """The paired devices, and the code that the board's menu shows."""

    def __init__(
        self, store: Store, clock: Callable[[], float], state_dir: Path | None = None
    ) -> None:
        self._store, self._clock, self._state_dir = store, clock, state_dir
        self._tried_at: list[float] = []
        self._code: str | None = None
        self._expires = 0.0
        self._guesses = 0

    def offer(self) -> None:
        self._code = f"{secrets.randbelow(10**6):06}"
        self._expires = self._clock() + CODE_S
        self._guesses = 0

    @property
    def code(self) -> str | None:
        return self._code if self._clock() < self._expires else None

    def withdraw(self) -> None:
        self._code = None

    @property
    def paired(self) -> list[Device]:
        return self._store.get(DEVICES)

    async def pair(self, guess: str, name: str) -> tuple[Device, str]:
        """The new device and its token. Children cannot use up a parent's place."""
        if parent := len(guess) == codes.DIGITS:
            await self.check_parents_code(guess)
        elif len(self.paired) < MAX_DEVICES:
            self._spend_board_code(guess)
        else:
            raise Refused(
                say_count(
                    "One device is paired. Remove it under Devices first.",
                    "{count} devices are paired. Remove one under Devices first.",
                    len(self.paired),
                )
            )
        token = secrets.token_urlsafe(32)
        device = Device(secrets.token_hex(4), name, int(time.time()), codes.digest(token), parent)
        self._store.put(DEVICES, [*self.paired, device])
        return device, token

    def owner(self, token: str) -> Device | None:
        hashed = codes.digest(token)
        return next((device for device in self.paired if device.hash == hashed), None)

    def change(self, old: Device, name: str | None = None, parent: bool | None = None) -> None:
        new = replace(old, name=name or old.name, parent=old.parent if parent is None else parent)
        self._store.put(DEVICES, [new if each.id == old.id else each for each in self.paired])

    def revoke(self, old: Device) -> None:
        self._store.put(DEVICES, [each for each in self.paired if each.id != old.id])

    async def check_parents_code(self, guess: str) -> None:
        """Wrong guesses are only slowed. If they spent the code, anyone could shut parents out."""
        now = self._clock()
        self._tried_at = [at for at in self._tried_at if now < at + GUESSING_S]
        if len(self._tried_at) >= MAX_GUESSES:
            raise Denied(say("That was too many wrong codes. Wait a minute."), GUESSING_S)
        self._tried_at.append(now)  # before the wait, so that guesses at one go all count
        folder = self._state_dir
        if folder is None or not await asyncio.to_thread(codes.accept, folder, guess):
            raise Denied(say("That code is wrong, or has been used."))
        self._tried_at = []

    def _spend_board_code(self, guess: str) -> None:
        again = say("Choose Pair in the board's menu for a new one.")
        if (code := self.code) is None:
            raise Denied(sentences(say("The board is not showing a code."), again))
        if not secrets.compare_digest(guess.encode(), code.encode()):
            self._guesses += 1
            if self._guesses < MAX_GUESSES:
                raise Denied(say("That is not the code on the board. Try again."))
            self.withdraw()
            raise Denied(sentences(say("That was too many wrong codes."), again), wait_s=0)
        self.withdraw()
