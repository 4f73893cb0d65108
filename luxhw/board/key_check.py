"""What the self-test's answers say about the keys: each fault's cure, and settings that mend it."""

from collections.abc import Iterator, Mapping, Set
from typing import Any

from luxhw.config.model import Config
from luxhw.engine.play import key_name
from luxhw.hardware.pins import describe
from luxhw.hardware.usb_settings import UsbKeySet
from luxhw.messages import Message, say, sentences

# For each key that was asked for: the key that came, or None.
Answers = Mapping[str, str | None]


def key_problems(
    board: str, config: Config, answers: Answers, stuck: Set[str]
) -> Iterator[Message]:
    pins = config.forest.button_pins
    usb = {key: each for each in _usb_keys(board, config) for key in each.keys}
    for key in config.board(board).real_keys:
        name, came = key_name(key), answers.get(key)
        if key in stuck:
            yield _why_stuck(name, key in pins, key in answers.values())
        elif key not in answers:
            yield say(
                "{key} and the keys after it: not asked for, since so many were silent.", key=name
            )
            return
        elif came != key:
            if key in usb:
                cure = say(
                    "Learn the keys again: sudo luxhw calibrate --keys {kind}", kind=usb[key].name
                )
            else:
                cure = _wiring_cure(key, came, pins)
            yield sentences(
                _symptom(name, came, key in pins and key not in usb and came not in pins), cure
            )


def unswapped(board: str, config: Config, answers: Answers) -> dict[str, Any]:
    """The settings that put swapped keys right. A keypad on an Arduino has none."""
    pins, settings = config.forest.button_pins if board == "forest" else {}, dict[str, Any]()
    for usb in _usb_keys(board, config):
        if not pins.keys().isdisjoint(usb.keys):  # a press may have come from either
            pins = {}
        elif moved := _moved(dict(zip(usb.keys, usb.controls or usb.usual, strict=True)), answers):
            settings[f"forest.{usb.name}.controls"] = list(moved.values())
    return settings | {f"forest.buttons.{key}": pin for key, pin in _moved(pins, answers).items()}


def _moved(inputs: Mapping[str, Any], answers: Answers) -> dict[str, Any]:
    """Each key gets the input that answered for it, and silent keys get those left over."""
    heard = {key: came for key in inputs if (came := answers.get(key)) is not None}
    is_clear = len(inputs.keys() & heard.values()) == len(heard)
    if not is_clear or all(key == came for key, came in heard.items()):
        return {}
    # A silent key keeps its own input, if no other has answered with that.
    heard |= {key: key for key in inputs if key not in heard and key not in heard.values()}
    spare = iter([key for key in inputs if key not in heard.values()])
    return {key: inputs[heard.get(key) or next(spare)] for key in inputs}


def _usb_keys(board: str, config: Config) -> list[UsbKeySet]:
    return config.forest.usb_keys if board == "forest" else []


def _why_stuck(name: Message, is_on_a_pin: bool, has_answered: bool) -> Message:
    if is_on_a_pin and has_answered:
        return say(
            "{key}: is down when it is let go, so it is normally closed, or has jammed. "
            "Move its wire from NC to NO, or fit a button that is normally open.",
            key=name,
        )
    stays = say("{key}: stays down. Free it, and look for wires that touch.", key=name)
    legs = say("On a four-legged switch use opposite corners; on one with three, NO.")
    return sentences(stays, legs) if is_on_a_pin else stays


def _symptom(name: Message, came: str | None, from_keypad: bool) -> Message:
    if came is None:
        return say("{key}: silent.", key=name)
    if from_keypad:
        return say("{key}: the keypad's {other} came instead.", key=name, other=came)
    return say("{key}: {other} came instead.", key=name, other=key_name(came))


def _wiring_cure(key: str, came: str | None, pins: Mapping[str, int]) -> Message:
    if key not in pins:
        if came is None:
            return say("Check the keypad's eight wires, from D9 to D2.")
        return say("The keypad's pins 1 to 8 go to D9 to D2, in order.")
    if came is None:
        return say("Check its wires to {pin} and to ground.", pin=describe(pins[key]))
    if came in pins:
        setting = f"{key} = {pins[came]}"
        return say(
            "Move its wire to {pin}, or set {setting} under [forest.buttons].",
            pin=describe(pins[key]),
            setting=setting,
        )
    return say("Press the button, not the keypad.")
