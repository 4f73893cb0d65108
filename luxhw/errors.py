"""Expected errors. Each gives its cause and its cure as data, and prints with no traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from luxhw.messages import NOTHING, Message, sentences, verbatim


class Problem(Message):
    """What is wrong, and what to do about it. As a message, it reads as both in turn.

    `kind` is a fixed word by which code tells problems apart, so that nothing parses the English.
    """

    cause: Message
    cure: Message
    kind: str

    def __init__(self, cause: Message, cure: Message = NOTHING, kind: str = "") -> None:
        text = "{cause} {cure}" if cure else "{cause}"
        super().__init__(text, (("cause", cause), ("cure", cure)))
        vars(self).update(cause=cause, cure=cure, kind=kind)


def together(problems: Iterable[Problem | None]) -> Problem | None:
    """Several as one: the first, with the others told after its cure. None if there are none."""
    found = list(dict.fromkeys(filter(None, problems)))
    if len(found) < 2:
        return next(iter(found), None)
    return Problem(found[0].cause, sentences(found[0].cure, *found[1:]), found[0].kind)


class LuxError(Exception):
    """Something that a person can put right.

    Plain text will do where only a terminal shows it. What may reach the page comes from `say`.
    """

    def __init__(self, cause: Message | str, cure: Message | str = NOTHING) -> None:
        if not isinstance(cause, Problem):
            cause = Problem(as_message(cause), as_message(cure))
        super().__init__(cause)
        self.problem = cause


class HardwareError(LuxError):
    """A device is missing, misconfigured or has failed."""


class Refused(LuxError):
    """A press or an action that is not allowed now, in a sentence that a player understands."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


class SettingError(LuxError):
    """A setting that is wrong in the light of `others`. Keys are dotted, from the file's top."""

    def __init__(self, key: str, message: Message | str, *others: str) -> None:
        super().__init__(message)
        self.key, self.others = key, others


@contextmanager
def explaining(cause: str, cure: str) -> Iterator[None]:
    """Turns an `OSError` into a `LuxError`, with the system's reason in brackets after `cause`."""
    try:
        yield
    except OSError as error:
        raise LuxError(f"{cause} ({error.strerror}).", cure) from None


def as_message(text: Message | str) -> Message:
    return text if isinstance(text, Message) else verbatim(text) if text else NOTHING
