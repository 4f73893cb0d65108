import os
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from luxhw.cli.client import ask, daemon_port
from luxhw.cli.options import config_and_state_options
from luxhw.config.load import load_config
from luxhw.errors import HardwareError, LuxError
from luxhw.hardware.arduino import faults, known, ports

port_option = click.option(
    "--port",
    metavar="PATH",
    help="Default: the known arena. Any other is opened only if you agree.",
)


@click.command()
@port_option
@config_and_state_options
def command(port: str | None, config_path: Path | None, state_dir: Path) -> None:
    """Let luxhw use an Arduino that has the arena's firmware already."""
    from luxhw.hardware.arduino.probe import identify

    port = port or choose_port(state_dir)
    if not (device := ports.device_on(port)).may_be_arena:
        raise HardwareError(faults.left_alone(device))
    if not _is_known(port, state_dir):
        faults.check_free(port)
        identify(port)
        make_known(port, config_path, state_dir)
    click.echo(f"The Arduino on {port} is known as the arena.")


def choose_port(state_dir: Path) -> str:
    """The known arena's port, or else the one likely port once the owner has agreed to it."""
    devices = ports.usb_devices()
    if arena := known.find(state_dir, devices):
        return arena.path
    likely = [device for device in devices if device.kind == "likely"]
    name = click.get_current_context().info_name
    choices = [f"  luxhw {name} --port {each.path}    ({each.description})" for each in likely]
    if len(likely) == 1:
        click.echo(f"{likely[0].path} is {likely[0].description}. Opening its port restarts it.")
        with suppress(click.Abort):  # a script, with nobody to answer
            if click.confirm("Is it the arena's Arduino, and not a 3D printer or the like?"):
                return likely[0].path
    if likely:
        raise HardwareError("\n".join(["Nothing was opened. Name the arena's port:", *choices]))
    reasons = [str(faults.left_alone(device)) for device in devices]
    if portless := faults.without_port(ports.ROOT):
        reasons.append(str(portless))
    elif not any(device.kind == "unfit" for device in devices):
        reasons.append(
            "No Arduino is plugged in. Use a USB cable that carries data (some only charge), "
            "or name its port with --port."
        )
    raise HardwareError("\n".join(reasons))


def make_known(port: str, config_path: Path | None, state_dir: Path) -> None:
    """Remembers a port that has answered as an arena, and has a running daemon take it up."""
    device = ports.device_on(port)
    if device.model and not _is_known(port, state_dir):  # no model: it is not on USB
        try:
            _remember_as_owner(state_dir, device)
        except OSError as error:
            # A named port needs no record.
            if load_config(config_path, state_dir).arena.port == "auto":
                _ask_daemon(port, config_path, f"{state_dir} cannot be written ({error.strerror})")
    ports.touch(port)


def _ask_daemon(port: str, config_path: Path | None, why: str) -> None:
    """The service's state folder is closed to other users, but the service itself can write it."""
    try:
        ask(daemon_port(config_path), "/api/setup/arena", {"port": port})
    except LuxError:
        cure = f"So that luxhw may use it, run: sudo luxhw accept-arena --port {port}"
        raise LuxError(f"The arena answers, but {why}.", cure) from None


def _is_known(port: str, state_dir: Path) -> bool:
    arena = known.find(state_dir, ports.usb_devices())
    return arena is not None and os.path.realpath(arena.path) == os.path.realpath(port)


def _remember_as_owner(state_dir: Path, device: ports.Device) -> None:
    """The service must be able to read the file, and root must not follow a link that it left."""
    with ExitStack() as undo:
        if os.geteuid() == 0 and state_dir.exists():
            os.seteuid(state_dir.stat().st_uid)
            undo.callback(os.seteuid, 0)
        known.remember(state_dir, device)
