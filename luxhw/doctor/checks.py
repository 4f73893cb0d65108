"""Runs the checks in order."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from luxhw.config.load import load_config
from luxhw.doctor.finding import Finding, fault, ok
from luxhw.errors import LuxError


def run_checks(
    config_path: Path | None, state_dir: Path, root: Path, status: Mapping[str, Any] | None
) -> list[Finding]:
    try:
        load_config(config_path)
    except LuxError as error:
        return [fault("config", str(error), "Correct the file.")]
    return [ok("config", "The config is valid.")]
