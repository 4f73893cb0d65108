"""The real `luxhw` command as a subprocess, reached through its API on loopback."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx

MOCK = """
[forest.leds]
driver = "mock"
[arena]
port = "mock"
[web]
port = 0
"""


def luxhw(*arguments, **options):
    command = [sys.executable, "-m", "luxhw", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def eventually(condition, patience_s=60):
    """Asks less often as the wait grows, since asking takes time from whatever is awaited."""
    began = time.monotonic()
    while not (result := condition()):
        waited_s = time.monotonic() - began
        assert waited_s < patience_s, "it never happened"
        time.sleep(min(0.01 + waited_s / 10, 0.05))
    return result


@contextmanager
def listening_as_systemd():
    """A socket, and the environment that has a daemon report to it and feed a quick watchdog."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        name = f"luxhw-{os.getpid()}-{id(systemd)}"
        systemd.bind(f"\0{name}")
        systemd.settimeout(60)
        yield systemd, {"NOTIFY_SOCKET": f"@{name}", "WATCHDOG_USEC": "100000"}


class DaemonProcess:
    """With `config` None, the folder's luxhw.toml is used as it is."""

    def __init__(self, folder, config=MOCK, command=("run",), env=None, program=None):
        self.config, self.state = folder / "luxhw.toml", folder / "state"
        self._log = folder / "log.txt"
        if config is not None:
            self.config.write_text(config)
        program = program or [sys.executable, "-m", "luxhw"]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*program, *command, "--config", self.config, "--state-dir", self.state],
                stdout=log,
                stderr=log,
                cwd=folder,
                env=os.environ | (env or {}),
            )
        self._client = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)

    def stop(self, number=signal.SIGTERM):
        if self._client:
            self._client.close()
        self.process.send_signal(number)
        return self.process.wait(60)

    @property
    def log(self):
        return self._log.read_text()

    def logged(self, pattern):
        def found():
            assert self.process.poll() is None, self.log
            return re.search(pattern, self.log)

        return eventually(found)

    @property
    def port(self):
        return int(self.logged(r"http://[^:]+:(\d+)")[1])

    @property
    def api(self):
        if self._client is None:
            url = f"http://127.0.0.1:{self.port}"
            # With `verify`, it would first load every root certificate.
            self._client = httpx.Client(base_url=url, trust_env=False, timeout=60, verify=False)
        return self._client

    def status(self):
        return self.api.get("/api/status").json()

    def press(self, key, board="forest", **more):
        self.api.post(f"/api/boards/{board}/press", json={"key": key, **more}).raise_for_status()

    def red_cells(self):
        pixels = map(bytes.fromhex, self.api.get("/api/boards/forest/frame").json()["pixels"])
        return {n for n, (red, green, blue) in enumerate(pixels) if red > 1.3 * max(green, blue)}
