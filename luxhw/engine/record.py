"""Reads a game's record, and steps through its states. The format is in docs/records.md."""

import json
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from luxhw.engine.game import RECORD_FORMAT
from luxhw.engine.installed import find_game, installed
from luxhw.engine.rules import Json, State
from luxhw.errors import LuxError, Refused
from luxhw.mangled_text import damage
from luxhw.textfile import FileError, read_text

MAX_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 16
MAX_ACTIONS = 100_000
MAX_DIGITS = 100
# A reason may quote an action, which may be as long as the file.
_MAX_REASON_LENGTH = 300

_KINDS = {
    "int_type": "a whole number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "string_unicode": "valid text",
    "list_type": "a list in [ ]",
    "tuple_type": "a list in [ ]",
    "dict_type": "an object in { }",
}


class RecordError(LuxError):
    """`action` is the illegal action's number, from 1; or 0 if the fault lies elsewhere."""

    def __init__(self, reason: str, action: int = 0) -> None:
        if len(reason) > _MAX_REASON_LENGTH:
            half = _MAX_REASON_LENGTH // 2
            reason = f"{reason[:half]}...{reason[-half:]}"
        super().__init__(f"Action {action}: {reason}" if action else reason)
        self.reason = reason
        self.action = action


class Record(BaseModel):
    """A set-up and every action since. Only `states` judges them by the game's rules."""

    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)

    format: int
    game: str
    setup: Json
    actions: list[str]

    @field_validator("format")
    @classmethod
    def _known_format(cls, number: int) -> int:
        if number != RECORD_FORMAT:
            raise ValueError(
                f"This record has format {number}, and this luxhw reads format {RECORD_FORMAT}. "
                "If a newer luxhw wrote it, update this one."
            )
        return number

    @field_validator("game")
    @classmethod
    def _known_game(cls, name: str) -> str:
        if name not in (known := installed().recorded):
            raise ValueError(
                installed().unusable.get(name)
                or f"There is no game {_quoted(name)}. Use one of {', '.join(known)}."
            )
        return name

    @field_validator("actions", mode="before")
    @classmethod
    def _short_enough(cls, actions: Any) -> Any:
        if isinstance(actions, list):
            if len(actions) > MAX_ACTIONS:
                raise ValueError(
                    f"The record has {len(actions):,} actions, and the limit is {MAX_ACTIONS:,}."
                )
            # Up to the first that is no text, or pydantic would list every one.
            for count, action in enumerate(actions, 1):
                if not isinstance(action, str):
                    return actions[:count]
        return actions

    @classmethod
    def from_json(cls, data: object) -> Self:
        if not isinstance(data, dict):
            raise RecordError(
                "This is no game record. A record is one object in { }, "
                "with format, game, setup and actions."
            )
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise RecordError(_sentence(error, "record")) from None

    def states(self) -> Iterator[State]:
        """The state before any action, then after each. Raises `RecordError` at a fault."""
        try:
            state: State = find_game(self.game).start(self.setup)
        except ValidationError as error:
            raise RecordError(_sentence(error, "set-up")) from None
        except LuxError as error:
            raise RecordError(str(error)) from None
        yield state
        for number, action in enumerate(self.actions, 1):
            try:
                state = state.apply(action)
            except Refused as refusal:
                # Quoted with escapes, since the fault may be a letter that cannot be seen.
                raise RecordError(f"{_quoted(action)} is not allowed. {refusal}", number) from None
            except Exception as error:
                fault = f"{self.game} failed at {_quoted(action)} ({error!r})."
                raise RecordError(f"{fault} Its rules should raise Refused.", number) from None
            yield state

    def last_state(self) -> State:
        return deque(self.states(), maxlen=1)[0]


def read_record(path: Path) -> Record:
    try:
        text = read_text(path, MAX_BYTES)
    except FileError as error:
        raise RecordError(f"The file {error.reason}") from None
    return parse_record(text)


def parse_record(text: str) -> Record:
    if not text.strip():
        raise RecordError("The record is empty. Export it again with luxhw history.")
    too_deep = RecordError(f"The record nests brackets deeper than the limit of {MAX_DEPTH}.")
    try:
        data = json.loads(text, object_pairs_hook=_unique_keys, parse_int=_whole_number)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        cure = damage(text.split("\n")[error.lineno - 1])
        raise RecordError(
            f"The record is not valid JSON at line {error.lineno}, column {error.colno} "
            f"({error.msg.removesuffix(' at').removesuffix(' starting').lower()}). "
            + (cure or "Correct it there, or export it again.")
        ) from None
    if _is_too_deep(data):
        raise too_deep
    return Record.from_json(data)


def _unique_keys(pairs: list[tuple[str, Any]]) -> Json:
    found: Json = {}
    for key, value in pairs:
        if key in found:
            raise RecordError(f"The record gives {_quoted(key)} twice. Keep one of the two.")
        found[key] = value
    return found


def _whole_number(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise RecordError(f"The record has a number longer than the limit of {MAX_DIGITS} digits.")
    return int(digits)


def _is_too_deep(data: object) -> bool:
    level = [data]
    for _ in range(MAX_DEPTH):
        level = [
            inner
            for outer in level
            if isinstance(outer, dict | list)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
    return bool(level)


def _sentence(error: ValidationError, whole: str) -> str:
    """The first problem, in a player's words. `whole` names what was validated."""
    problem = error.errors(include_url=False)[0]
    kind, place = problem["type"], problem["loc"]
    if kind == "value_error":
        return str(problem["ctx"]["error"])
    if kind == "missing":
        return f"The {whole} has no {_quoted(place[0])}. Add it."
    subject = f"the {whole}'s {_quoted(place[0])}" if place else f"the {whole}"
    if len(place) > 1 and isinstance(place[1], int):
        subject = f"item {place[1] + 1} of {subject}"
    subject = subject[0].upper() + subject[1:]
    if kind in _KINDS:
        return f"{subject} must be {_KINDS[kind]}, not {_quoted(problem['input'])}."
    # pydantic's other messages begin with a kind of value: "Input should be less than 5".
    _, should, rest = problem["msg"].partition(" should ")
    if should:
        return f"{subject} must {rest.replace(' after validation', '')}."
    return f"{subject} is wrong: {problem['msg'].lower()}."


def _quoted(value: object) -> str:
    text = json.dumps(value, default=str)
    return text if len(text) <= 40 else text[:37] + "..."
