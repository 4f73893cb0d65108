"""Where the config and the saved games live."""

import os
from pathlib import Path

CONFIG = Path("/etc/luxhw/luxhw.toml")
STATE = Path("/var/lib/luxhw")


def user_state_dir() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "luxhw"


def demo_state_dir() -> Path:
    return user_state_dir() / "demo"


def state_dir() -> Path:
    return STATE if STATE.is_dir() else user_state_dir()
