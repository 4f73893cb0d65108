"""Folders that imitate a Raspberry Pi, from a fresh card to one that is set up and rebooted."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

from luxhw.daemon.daemon import problems_in
from luxhw.doctor import examine, setup
from luxhw.hardware.pi import mailbox
from tests.rigs.pi.rig import PiRig

BOOT = Path(__file__).with_name("boot")
# What each model's firmware does with config.txt: the sections that it reads, in its own words.
SECTIONS = {
    "zero2": {"pi0", "pi0w", "pi02"},
    "3": {"pi3", "pi3+"},
    "3a": {"pi3", "pi3+"},
    "4": {"pi4"},
    "5": {"pi5"},
}


class Imitation:
    """A fresh card, booted: SPI is off, sound is on, and luxhw is not installed."""

    def __init__(self, root, model="4"):
        self.root, self.model = root, model
        self.state_dir = root / "var/lib/luxhw"
        PiRig(root, shim=None, model=model, spi_buffer=4096)
        shutil.copytree(BOOT, root / "boot/firmware")
        self.remove("dev/spidev0.0")
        self._note_the_core_clock()
        self.write("etc/os-release", 'PRETTY_NAME="Debian 13 (trixie)"\nVERSION_CODENAME=trixie\n')
        self.write("proc/modules", "snd_bcm2835 24576 0 - Live\nvc4 376832 3 - Live\n")
        self.write("sys/class/hwmon/hwmon1/name", "rpi_volt\n")
        self.write("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "0\n")
        for label in root.glob("labels/*"):
            # The Pi 4's chip has a label of its own, but the same driver as those before it.
            driver = label.read_text().replace("2711", "2835")
            device = f"sys/devices/platform/{label.name}.gpio"
            self.write(f"{device}/{label.name}/dev", "254:0\n")
            self.link(f"{device}/driver", f"sys/bus/platform/drivers/{driver}")
            self.link(f"sys/bus/gpio/devices/{label.name}", f"{device}/{label.name}")

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def append(self, name, text):
        self.write(name, self.read(name) + text)

    def read(self, name):
        return (self.root / name).read_text()

    def remove(self, name):
        (self.root / name).unlink(missing_ok=True)

    def link(self, name, target):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).symlink_to(self.root / target)

    def configure(self, text):
        self.write("etc/luxhw/luxhw.toml", text)

    def install(self):
        self.write(setup.UNIT, "")
        self.link("etc/systemd/system/multi-user.target.wants/luxhw.service", setup.UNIT)
        self.write("etc/group", f"root:x:0:\ngpio:x:{os.getgid()}:\n")
        self.state_dir.mkdir(parents=True)
        setup.main([], self.root)

    def firmware_reads(self):
        """Worked out apart from the code under test, for the simple files that it writes."""
        section, lines = "all", []
        for line in self.read(setup.BOOT_CONFIG).splitlines():
            if line.startswith("["):
                section = line.strip("[]")
            elif section in {"all", *SECTIONS[self.model]} and not line.startswith("#"):
                lines.append(line)
        return lines

    def reboot(self):
        self.remove(setup.REBOOT_DUE)
        self._note_the_core_clock()
        if "dtparam=spi=on" in self.firmware_reads():
            self.write("dev/spidev0.0", "")
        for word in self.read(setup.CMDLINE).split():
            if word.startswith("spidev.bufsiz="):
                self.write("sys/module/spidev/parameters/bufsiz", word.partition("=")[2])
        if (self.root / setup.NO_AUDIO).exists():
            self.write("proc/modules", "vc4 376832 3 - Live\n")
        for device in self.root.glob("dev/*"):
            device.chmod(0o660)

    def _note_the_core_clock(self):
        rates = {"core_freq_min": 200, "core_freq": 500}
        if self.model != "4":
            rates = {"core_freq_min": 250, "core_freq": 400}
        rates |= dict(line.split("=") for line in self.firmware_reads() if "core_freq" in line)
        self.write(mailbox.NOTE, "{core_freq_min} {core_freq}".format(**rates))

    def examine(self, status=None):
        findings = examine(None, self.state_dir, self.root, status)
        assert all((finding.level == "ok") == (not finding.cure) for finding in findings)
        return [replace(f, message=str(f.message), cure=f.cure and str(f.cure)) for f in findings]

    def complaints(self, status=None):
        """By check, in a line each: the level, the message and the cure."""
        told = {}
        for f in self.examine(status):
            if f.cure:
                told[f.check] = f"{told.get(f.check, '')}{f.level}: {f.message} -> {f.cure}\n"
        return told


def running(warnings=(), speaker=None, **boards):
    """A daemon's status."""
    healthy = {"connected": True, "fault": None, "hardware": {}}
    boards = {"forest": {}, "arena": {"connected": False}} | boards
    status = {
        "version": "1.2.3",
        "demo": False,
        "warnings": warnings,
        "sound": {"fault": speaker},
        "boards": {name: healthy | board for name, board in boards.items()},
    }
    return json.loads(json.dumps(status | {"problems": [*problems_in(status)]}, default=str))


def working_pi(root, model="4", config=""):
    pi = Imitation(root, model)
    pi.configure(config)
    pi.install()
    pi.reboot()
    return pi
