"""A process under measurement. It takes commands and gives answers as lines of JSON."""

import json
import os
import select
import subprocess
import time
from pathlib import Path

# The pause between presses, the same for every subject, since caches cool in it.
GAP_S = 0.025
PATIENCE_S = 300


def percentiles(seconds):
    ranked = sorted(seconds)
    return {"p50": ranked[len(ranked) // 2] * 1e3, "p99": ranked[len(ranked) * 99 // 100] * 1e3}


class Subject:
    def __init__(self, command, folder, env=None):
        self.log = Path(folder) / "log.txt"
        answers, theirs = os.pipe()
        self._answers = os.fdopen(answers, "rb", buffering=0)
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                env=os.environ | (env or {}) | {"BENCH_FD": str(theirs)},
                pass_fds=[theirs],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._answers.close()

    def read(self):
        ready = select.select([self._answers], [], [], PATIENCE_S)[0]
        line = self._answers.readline() if ready else b""
        assert line, f"no answer:\n{self.log.read_text()[-3000:]}"
        return json.loads(line)

    def ask(self, *command):
        self.process.stdin.write(json.dumps(command).encode() + b"\n")
        self.process.stdin.flush()
        return self.read()

    def cpu_ms(self):
        """The clock's number is what clock_getcpuclockid gives on Linux."""
        rig_ns = sum(int((t / "schedstat").read_text().split()[0]) for t in self._threads(rig=True))
        return time.clock_gettime(~self.process.pid << 3 | 2) * 1e3 - rig_ns / 1e6

    def idle(self, seconds=5):
        """Memory, wakeups a second and the share of a core, once it has settled."""
        time.sleep(2)
        cpu_ms, wakeups = self.cpu_ms(), self._wakeups()
        time.sleep(seconds)
        return {
            "wakeups": (self._wakeups() - wakeups) / seconds,
            "idle_percent": (self.cpu_ms() - cpu_ms) / seconds / 10,
            "mib": _status(Path(f"/proc/{self.process.pid}"), "VmRSS") / 1024,
        }

    def _wakeups(self):
        return sum(_status(thread, "voluntary_ctxt_switches") for thread in self._threads())

    def _threads(self, rig=False):
        """The Pi rig's threads stand in for silicon, so they are kept out of every figure."""
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        return [t for t in threads if ((t / "comm").read_text() == "pi-rig\n") == rig]


def _status(folder, name):
    lines = (folder / "status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{name}:"))
