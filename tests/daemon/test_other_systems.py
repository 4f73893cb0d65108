"""The demo, without what macOS or Windows lacks. This is Linux all the same."""

import re
import signal
import subprocess
import sys

from tests.daemon_process import DaemonProcess, eventually

STRIPPED = """
import asyncio, functools, os, select, signal, socket, sys

def no_linux_files(event, arguments):
    if event in ("open", "os.listdir", "os.scandir"):
        if str(arguments[0]).startswith(("/proc", "/sys", "/dev/", "/run")):
            raise FileNotFoundError(2, "No such file")

sys.addaudithook(no_linux_files)
lacking = "fcntl termios tty pty pwd grp resource gpiod spidev rpi_ws281x"
sys.modules.update(dict.fromkeys(lacking.split()))
socket.socketpair = functools.partial(socket.socketpair, socket.AF_UNIX)
for owner, names in {
    os: "getuid geteuid chown fchown fchmod statvfs uname fork O_NONBLOCK O_CLOEXEC O_NOCTTY",
    select: "epoll poll",
    signal: "SIGHUP SIGQUIT SIGKILL SIGPIPE SIGALRM",
    socket: "AF_UNIX SO_REUSEPORT",
    asyncio.SelectorEventLoop: "add_signal_handler",
}.items():
    for name in names.split():
        delattr(owner, name)

from luxhw.cli import main
main()
"""
PROGRAM = [sys.executable, "-X", "warn_default_encoding", "-c", STRIPPED]


def test_the_demo_plays_saves_and_stops(tmp_path):
    with DaemonProcess(tmp_path, command=("demo", "--no-browser"), program=PROGRAM) as demo:
        eventually(lambda: all(board["connected"] for board in demo.status()["boards"].values()))
        demo.press("green")
        assert demo.status()["boards"]["forest"]["screen"] == "game"
        for route in "/", "/api/health", "/api/settings", "/api/setup":
            assert demo.api.get(route).status_code == 200
        for loaded_on_first_use in "backup", "games", "sound":
            assert demo.api.get(f"/api/{loaded_on_first_use}/nothing").status_code < 500
        assert demo.stop(signal.SIGINT) == 0
    assert (demo.state / "luxhw.db").exists()
    assert not re.search(r"Traceback|unsaved|/luxhw/\S+ EncodingWarning", demo.log), demo.log


def test_the_help_lists_the_commands():
    assert "selftest" in subprocess.check_output([*PROGRAM, "--help"], text=True)
