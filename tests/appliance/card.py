"""A fresh Debian root that stands for a Pi's card, and commands run inside it with chroot."""

import os
import shutil
import ssl
import subprocess
import sys
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "luxhw"
SUITE = "bookworm"
# What Raspberry Pi OS Lite has too. All else is the installer's job.
PACKAGES = "systemd,systemd-sysv,udev,dbus,kmod,ca-certificates,python3,linux-image-amd64"
CLONE = "/home/parent/luxhw"
RIG = "/opt/rig"


def output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def base_root():
    """Made once, from the mirror that this machine's apt uses."""
    base = CACHE / SUITE
    if not base.exists():
        partial = base.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        mirror = output("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
        options = ["--variant=minbase", f"--include={PACKAGES}", SUITE, partial]
        subprocess.run(["debootstrap", *options, *mirror.split()[:1]], check=True)
        partial.rename(base)
    return base


class Card:
    def __init__(self, folder, log):
        self.root = folder / "root"
        self._log = log
        subprocess.run(["cp", "-a", "--reflink=auto", base_root(), self.root], check=True)
        self._env = self._borrow_network()
        shutil.copytree(REPO / "tests/doctor/boot", self.path("/boot/firmware"))
        self.sh("useradd --create-home parent && chmod 700 /home/parent")
        self.path(CLONE).mkdir()
        head = subprocess.check_output(["git", "-C", REPO, "archive", "HEAD"])
        subprocess.run(["tar", "-x", "-C", self.path(CLONE)], input=head, check=True)
        self.sh("chown -R parent: /home/parent")

    def path(self, absolute):
        return self.root / absolute.lstrip("/")

    def write(self, absolute, text):
        self.path(absolute).parent.mkdir(parents=True, exist_ok=True)
        self.path(absolute).write_text(text)

    def sh(self, script, status=0):
        """Its mounts and processes are in namespaces of their own, and end with it."""
        jail = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
        done = subprocess.run(
            [shutil.which(jail[0]), *jail[1:], f"--root={self.root}", "/bin/bash", "-ec", script],
            env=self._env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        print(f"chroot$ {script}\n{done.stdout}", file=self._log, flush=True)
        assert done.returncode == status, f"{script} gave {done.returncode}:\n{done.stdout[-3000:]}"
        return done.stdout

    def add_rig(self):
        """The faked devices, the test's way in, and wheels for an upgrade with no network."""
        shutil.copytree(REPO / "tests/appliance/guest", self.root, dirs_exist_ok=True)
        self.sh(f"python3 -B {CLONE}/tests/rigs/pi/rig.py {RIG}/pi 4")
        for device in ("spidev0.0", "gpiomem", "gpiochip0"):
            self.sh(f"ln -sf /dev/{device} {RIG}/pi/dev/{device}")
        self.sh(f"chmod 666 {RIG}/pi/edges {RIG}/pi/wire && systemctl enable agent.service")
        wheel = f"python3 -m pip wheel -q --use-pep517 -w {RIG}/wheels"
        self.sh(
            f"{wheel} -c {CLONE}/constraints.txt hatchling '{CLONE}[buttons,spi,ws281x,neopixel]'"
        )
        self.sh(f"rm {RIG}/wheels/luxhw-*")

    def image(self):
        disk = self.root.with_name("disk.img")
        subprocess.run(
            ["mkfs.ext4", "-q", "-d", self.root, disk, "4G"], check=True, stdout=self._log
        )
        return disk

    def _borrow_network(self):
        """This machine's own way to its package mirrors: names, proxies, certificates, index."""
        self.write("/etc/resolv.conf", Path("/etc/resolv.conf").read_text())
        apt = output("apt-config", "dump", "--no-empty", "Acquire").splitlines()
        wanted = (line for line in apt if "Proxy" in line or "::Check-" in line)
        self.write("/etc/apt/apt.conf.d/99host", "\n".join(wanted) + "\n")
        env = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin", "HOME": "/root", "LANG": "C.UTF-8"}
        env |= {name: v for name, v in os.environ.items() if name.lower().endswith("_proxy")}

        def pip_setting(name):
            variable = f"PIP_{name.upper().replace('-', '_')}"
            return os.environ.get(variable) or output(
                sys.executable, "-m", "pip", "config", "get", f"global.{name}"
            )

        if index := pip_setting("index-url"):
            env["PIP_INDEX_URL"] = index
        if certificates := pip_setting("cert") or ssl.get_default_verify_paths().cafile:
            self.write("/etc/ssl/host.crt", Path(certificates).read_text())
            env["PIP_CERT"] = "/etc/ssl/host.crt"
        return env
