"""The twelve-digit codes that show someone to be a parent. Every call waits for the card.

They may wait for years, so they are twice as long as the board's own pairing code.
"""

import re
import secrets
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from luxhw.messages import say
from luxhw.parents import hash_file
from luxhw.parents.denied import Denied

DIGITS = 12
# Printed by the installer and by `luxhw pair`. It works once.
INSTALL = "pairing-code"
# Shown when a PIN is set. It works until the next one is.
RECOVERY = "recovery-code"
# Any computer can make a folder here, named "luxhw" and a code of the parent's own choosing.
BOOT_PARTITION = Path("/boot/firmware")
_SHAPE = rb"[0-9a-f]{64}"


def renew(state_dir: Path, kind: str = INSTALL) -> str:
    """A new code, in place of the last of its kind. Only its hash is kept. Raises `OSError`."""
    code = f"{secrets.randbelow(10**DIGITS):0{DIGITS}}"
    hash_file.write(state_dir / kind, digest(code).encode())
    return code


def accept(state_dir: Path, guess: str) -> bool:
    """Whether it is one of the codes. This spends the installer's. Raises `Denied` for damage."""
    install, recovery = (hash_file.read(state_dir / kind, _SHAPE) for kind in (INSTALL, RECOVERY))
    guessed = digest(guess).encode()
    if secrets.compare_digest(install or b"", guessed):
        with suppress(OSError):  # refused, as a code that cannot be removed would work for ever
            (state_dir / INSTALL).unlink()
            return True
    if secrets.compare_digest(recovery or b"", guessed) or guess in _on_the_card():
        return True
    if hash_file.DAMAGED in (install, recovery):
        raise Denied(say("A stored code is damaged. For a new one, run: sudo luxhw pair"))
    return False


def _on_the_card() -> set[str]:
    names = (path.name for path in BOOT_PARTITION.glob("[lL][uU][xX][hH][wW]*"))
    return {code for name in names if len(code := re.sub(r"\D", "", name)) == DIGITS}


def digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()
