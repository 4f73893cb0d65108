"""Builds the shim, lays out a Pi's files for it, works its buttons and reads its LEDs."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

DEADLINE_S = 90
# name: model, revision, processor, the label of the header's GPIO chip
MODELS = {
    "zero2": ("Raspberry Pi Zero 2 W Rev 1.0", 0x902120, "bcm2837", "pinctrl-bcm2835"),
    "3": ("Raspberry Pi 3 Model B Plus Rev 1.3", 0xA020D3, "bcm2837", "pinctrl-bcm2835"),
    "3a": ("Raspberry Pi 3 Model A Plus Rev 1.1", 0x9020E1, "bcm2837", "pinctrl-bcm2835"),
    "4": ("Raspberry Pi 4 Model B Rev 1.5", 0xC03115, "bcm2711", "pinctrl-bcm2711"),
    "5": ("Raspberry Pi 5 Model B Rev 1.0", 0xC04170, "bcm2712", "pinctrl-rp1"),
}


def build_shim(folder, compiler="cc"):
    library = Path(folder) / "pi-rig.so"
    sources = sorted(Path(__file__).parent.glob("*.c"))
    flags = ["-shared", "-fPIC", "-O1", "-Wall", "-U_FORTIFY_SOURCE", "-pthread"]
    subprocess.run([compiler, *flags, "-o", library, *sources, "-ldl"], check=True)
    return library


@dataclass(frozen=True)
class Transfer:
    start_ns: int
    end_ns: int
    route: str
    hertz: int
    data: bytes

    @classmethod
    def parse(cls, line):
        start_ns, end_ns, route, hertz, data = line.split()
        return cls(int(start_ns), int(end_ns), route, int(hertz), bytes.fromhex(data))

    @property
    def wire(self):
        """The bytes as an LED reads them: by the length of each pulse, up to the first silence."""
        data, hertz = self.data, self.hertz
        if self.route != "spi":  # 32-bit words, sent from the top bit
            words = [data[at : at + 4][::-1] for at in range(0, len(data), 4)]
            if self.route == "pwm":
                words, hertz = max(words[0::2], words[1::2]), hertz // 2
            data = b"".join(words)
        if self.route == "pio":
            return data
        signal = f"{int.from_bytes(data):b}".strip("0")
        assert "0" * int(5e-6 * hertz) not in signal, "a pause inside the frame"
        bits = {"1" * n: "0" for n in range(1, 9) if 0.22e-6 <= n / hertz <= 0.5e-6}
        bits |= {"1" * n: "1" for n in range(1, 9) if 0.62e-6 <= n / hertz <= 1e-6}
        digits = "".join([bits[pulse] for pulse in signal.split("0") if pulse])
        return int(digits, 2).to_bytes(len(digits) // 8)


class PiRig:
    def __init__(self, folder, shim, model="4", spi_buffer=32768, core_mhz=None):
        self.folder = Path(folder)
        self.env = {"LD_PRELOAD": str(shim), "PI_RIG": str(folder)}
        self._transfers = []
        self._read_to = 0
        name, revision, processor, label = MODELS[model]
        # On a Pi 5 the header's chip is neither of the two that gpiozero would guess.
        labels = {0: "gpio-brcmstb", 4: "gpio-brcmstb", 15: label} if model == "5" else {0: label}
        devices = ["spidev0.0", "pio0"] if model == "5" else ["spidev0.0", "gpiomem", "mem", "vcio"]
        held_mhz = 500 if model == "4" else 250
        files = {
            "proc/cpuinfo": f"Revision\t: {revision:x}\nModel\t\t: {name}\n".encode(),
            "proc/device-tree/model": f"{name}\0".encode(),
            "proc/device-tree/compatible": f"raspberrypi,board\0brcm,{processor}\0".encode(),
            "proc/device-tree/system/linux,revision": revision.to_bytes(4),
            "sys/module/spidev/parameters/bufsiz": b"%d\n" % spi_buffer,
            "core_mhz": b"" if model == "5" else b"%d %d\n" % (core_mhz or (held_mhz, held_mhz)),
            "wire": b"",
            "sys/class/hwmon/hwmon1/name": b"rpi_volt\n",
            **{f"dev/{device}": b"" for device in devices},
            **{f"dev/gpiochip{chip}": b"" for chip in labels},
            **{f"labels/gpiochip{chip}": text.encode() for chip, text in labels.items()},
            **{f"lines/{pin}": b"" for pin in range(28)},
        }
        for path, content in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(content)
        os.mkfifo(self.folder / "edges")
        self.sense()

    def sense(self, low_voltage=False, degrees=50):
        """Sets what the Pi's sensors read."""
        readings = {"hwmon/hwmon1/in0_lcrit_alarm": int(low_voltage)}
        for name, value in (readings | {"thermal/thermal_zone0/temp": 1000 * degrees}).items():
            (path := self.folder / "sys/class" / name).parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            with path.open("r+") as file:  # in place and never empty, as the kernel's files are
                file.write(f"{value:<7}\n")

    def edges(self, pin, *levels, step_us=100):
        """Sets a pin to each level in turn (0 is pressed); returns the first edge's time in ns."""
        first_ns = time.monotonic_ns() - 1000 * step_us * (len(levels) - 1)
        lines = [f"{pin} {high} {first_ns + 1000 * step_us * n}\n" for n, high in enumerate(levels)]
        pipe = self._open_edges()
        os.write(pipe, "".join(lines).encode())
        os.close(pipe)
        return first_ns

    def tap(self, pin):
        """A press and a release, both of which bounce."""
        self.edges(pin, 0, 1, 0, 1, 0)
        time.sleep(0.03)
        self.edges(pin, 1, 0, 1)
        time.sleep(0.03)

    def transfers(self):
        with (self.folder / "wire").open("rb") as log:
            log.seek(self._read_to)
            whole_lines = log.read().rpartition(b"\n")
        self._read_to += len(whole_lines[0] + whole_lines[1])
        self._transfers += map(Transfer.parse, whole_lines[0].decode().splitlines())
        return self._transfers

    def wire(self):
        """What the LEDs show now; None before the first transfer."""
        return self._transfers[-1].wire if self.transfers() else None

    def _open_edges(self):
        deadline = time.monotonic() + DEADLINE_S
        while time.monotonic() < deadline:
            with suppress(OSError):
                return os.open(self.folder / "edges", os.O_WRONLY | os.O_NONBLOCK)
            time.sleep(0.005)
        raise AssertionError("no process has opened a pin")


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    folder.mkdir(parents=True)
    rig = PiRig(folder, build_shim(folder), *sys.argv[2:])
    print(*(f"{name}={value}" for name, value in rig.env.items()))
