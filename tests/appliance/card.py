"""A fresh Debian root that stands for a Pi's card, and commands run inside it with chroot."""

import lzma
import os
import re
import shutil
import ssl
import subprocess
import sys
import zlib
from pathlib import Path

from packaging.utils import canonicalize_name

REPO = Path(__file__).resolve().parents[2]
# Roots, Debian's packages and what pip has fetched or built. Several clones may share it.
CACHE = Path(os.environ.get("LUXHW_CACHE") or REPO / "build/cache").resolve()
CLONE = "/home/parent/luxhw"
RIG = "/opt/rig"
INSTALL = f"SUDO_USER=parent {CLONE}/systemd/install.sh"
AS_PARENT = "runuser -u parent --"
ENTER = """
root=$1 cache=$2 script=$3
for device in null zero random urandom; do
    [ -e "$root/dev/$device" ] || touch "$root/dev/$device"
    mount --bind /dev/$device "$root/dev/$device"
done
keep() { mkdir -p "$cache/$1" "$root$2"; mount --bind "$cache/$1" "$root$2"; }
keep pip /root/.cache/pip
keep apt /var/cache/apt/archives
[ -z "$PYTHONPYCACHEPREFIX" ] || keep bytecode "$PYTHONPYCACHEPREFIX/usr/lib"
mount -t proc proc "$root/proc"
exec chroot "$root" /bin/bash -ec "$script"
"""


def output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def parents_code(said):
    """The last twelve-digit code in a command's output."""
    return re.findall(r"\d{4} \d{4} \d{4}", said)[-1].replace(" ", "")


def pins(constraints):
    lines = re.findall(r"^([\w.-]+)==(\S+)", constraints.read_text(), re.M)
    return {canonicalize_name(name): version for name, version in lines}


def cached_root(name, command):
    """Made once, from the mirror that this machine's apt uses. A changed command makes another."""
    base = CACHE / f"{name}-{zlib.crc32(' '.join(command).encode()):08x}"
    if not base.exists():
        partial = base.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        mirror = output("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
        subprocess.run([*command, partial, *mirror.split()[:1]], check=True)
        partial.rename(base)
    return base


class Card:
    def __init__(self, base, folder, log):
        self.root = folder / "root"
        self._log = log
        subprocess.run(["cp", "-a", "--reflink=auto", base, self.root], check=True)
        self.env = self._borrow_network()
        shutil.copytree(REPO / "tests/doctor/boot", self.path("/boot/firmware"))
        self.sh("useradd --create-home parent && chmod 700 /home/parent")
        self.unpack("HEAD", CLONE)
        self.sh("chown -R parent: /home/parent")

    def path(self, absolute):
        return self.root / absolute.lstrip("/")

    def unpack(self, commit, folder):
        self.path(folder).mkdir()
        files = subprocess.check_output(["git", "-C", REPO, "archive", commit])
        subprocess.run(["tar", "-x", "-C", self.path(folder)], input=files, check=True)

    def write(self, absolute, text):
        self.path(absolute).parent.mkdir(parents=True, exist_ok=True)
        self.path(absolute).write_text(text)

    def start(self, script, **streams):
        """Its mounts and processes are in namespaces of their own, and end with it."""
        jail = [shutil.which("unshare"), "--mount", "--pid", "--fork", "--kill-child"]
        command = [*jail, "sh", "-ec", ENTER, "sh", self.root, CACHE, script]
        streams |= {"stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, env=self.env, text=True, **streams)

    def sh(self, script, status=0):
        with self.start(script, stdout=subprocess.PIPE) as process:
            said = process.stdout.read()
        print(f"chroot$ {script}\n{said}", file=self._log, flush=True)
        assert process.returncode == status, f"{script} gave {process.returncode}:\n{said[-3000:]}"
        return said

    def install(self, options=""):
        """Runs the installer, and holds all that pip took, also to build with, to its pin."""
        said = self.sh(f"umask 077; PIP_LOG=/root/pip.log {INSTALL} {options}")
        assert "Trying again" not in said, said
        lines = re.findall(r"Successfully installed (.+)", self.path("/root/pip.log").read_text())
        taken = [word.rpartition("-") for line in lines for word in line.split()]
        versions = {(canonicalize_name(name), version) for name, _, version in taken}
        unpinned = versions - pins(self.path(f"{CLONE}/constraints.txt")).items()
        assert {name for name, _ in unpinned} == {"luxhw"}, unpinned
        assert "hatchling" in dict(versions), "the log must show the builds too"
        return said

    def add_rig(self):
        """The faked devices, the test's way in, and wheels for an upgrade with no network."""
        shutil.copytree(REPO / "tests/appliance/guest", self.root, dirs_exist_ok=True)
        self.sh(f"python3 -B {CLONE}/tests/rigs/pi/rig.py {RIG}/pi 4")
        for device in ("spidev0.0", "gpiomem", "gpiochip0"):
            self.sh(f"ln -sf /dev/{device} {RIG}/pi/dev/{device}")
        self.sh(f"chmod 666 {RIG}/pi/edges {RIG}/pi/wire && systemctl enable agent.service")
        self.sh(f"chmod 600 {RIG}/pi/dev/vcio")  # the service may not ask the firmware
        wheel = f"PIP_CONSTRAINT={CLONE}/constraints.txt python3 -m pip wheel -q --use-pep517"
        self.sh(
            f"{wheel} -w {RIG}/wheels hatchling '{CLONE}[buttons,sound,spi,usb,ws281x,neopixel]'"
        )
        self.sh(f"rm {RIG}/wheels/luxhw-*")

    def make_boots_quick(self):
        """Unpacking the kernel and Debian's large initrd would be half of an emulated boot."""
        self.write("/etc/initramfs-tools/conf.d/small", "MODULES=list\n")
        self.write("/etc/initramfs-tools/modules", "virtio_pci\nvirtio_blk\ncrc32c_generic\next4\n")
        self.sh("update-initramfs -u")
        kernel = self.path("/vmlinuz").read_bytes()
        if "CONFIG_KERNEL_XZ=y" in self.sh("grep ^CONFIG_KERNEL_ /boot/config-*"):  # zstd is quick
            kernel = lzma.LZMADecompressor().decompress(kernel[kernel.index(b"\xfd7zXZ\0\0") :])
        self.path("/vmlinux").write_bytes(kernel)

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
