"""`calibrate --keys`: learns a USB device and its controls from presses."""

import select
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import click

from luxhw.config.edit import write_settings
from luxhw.errors import LuxError, explaining
from luxhw.hardware.keys.usb_controls import Control, Controls
from luxhw.hardware.keys.usb_devices import InputNode, input_nodes
from luxhw.hardware.usb_settings import Keypad, UsbKeySet

# The device may be the only keyboard, and once it is grabbed it cannot send Ctrl+C.
PATIENCE_S = 30
_UNCHANGED = "The config is as it was."
_PLACES = {"green": "top", "red": "left", "black": "bottom", "blue": "right"}
_PLACES |= {"1": "top left", "2": "up", "3": "top right", "4": "left", "5": "middle"}
_PLACES |= {"6": "right", "7": "bottom left", "8": "down", "9": "bottom right"}


def learn(path: Path, state_dir: Path, keys: UsbKeySet) -> None:
    with ExitStack() as opened:
        nodes = dict(_open_all(opened))
        click.echo(f"Press each key all the way, and let go. To give up, wait {PATIENCE_S} s.")
        if isinstance(keys, Keypad):
            click.echo("On a number pad, go by place: its 7 is the 1 at the top left.")
        cure = f"Plug it in or stop that program, and try again. {_UNCHANGED}"
        with explaining("The device was unplugged, or another program has it", cure):
            device, learnt = _ask(nodes, keys.keys)
    write_settings(path, f"forest.{keys.name}", {"device": device, "controls": learnt}, state_dir)
    click.echo(f"\nWritten to {path}, under [forest.{keys.name}].")
    click.echo("While luxhw runs, this device types into no other program.")


def _open_all(opened: ExitStack) -> Iterator[tuple[InputNode, Controls]]:
    refused = usable = False
    for node in input_nodes():
        try:
            controls = Controls(node.path)
        except OSError as error:
            refused |= isinstance(error, PermissionError)
        else:
            opened.enter_context(closing(controls.device))
            usable |= bool(controls.offered)
            yield node, controls
    if refused:
        raise LuxError("This user may not read the USB keys. Run this command again with sudo.")
    if not usable:
        raise LuxError("No gamepad, encoder or keypad is plugged in. Plug it in, and try again.")


def _ask(nodes: dict[InputNode, Controls], keys: Sequence[str]) -> tuple[str, list[str]]:
    """The device that gives the first press, and the name of its control for each key."""
    learnt: dict[Control, str] = {}
    for key in keys:
        click.echo(f"Press {key}" + (f" ({_PLACES[key]})." if key in _PLACES else "."))
        taps = _taps(nodes)
        node, control = next(taps)
        while control in learnt:
            click.echo(f"  That one is {learnt[control]} already. Press another for {key}.")
            node, control = next(taps)
        if not learnt:
            click.echo(f"  The device is {node.name} ({node.device}).")
            nodes = {other: each for other, each in nodes.items() if other.device == node.device}
            for each in nodes.values():
                each.device.grab()
        click.echo(f"  {control}")
        learnt[control] = key
    return node.device, [str(control) for control in learnt]


def _taps(nodes: dict[InputNode, Controls]) -> Iterator[tuple[InputNode, Control]]:
    """Each control that goes down and comes up. An axis's resting end is never one."""
    pressed = set()
    by_file = {controls.device.fd: node for node, controls in nodes.items()}
    deadline = time.monotonic() + PATIENCE_S
    while (left_s := deadline - time.monotonic()) > 0:
        for node in map(by_file.__getitem__, select.select(by_file, [], [], left_s)[0]):
            for control, down in nodes[node].read():
                if control in nodes[node].resting:
                    continue
                if down:
                    pressed.add((node, control))
                elif (node, control) in pressed:
                    yield node, control
    raise LuxError(f"No key was pressed. Check the cable, and try again. {_UNCHANGED}")
