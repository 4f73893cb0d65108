"""Reads the config, then runs every check in order, from the machine up to the service."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from luxhw import places
from luxhw.config.load import Source, build, load_config, parse_config
from luxhw.config.model import Config
from luxhw.daemon.store import inspect
from luxhw.doctor import arena, forest, machine, permissions, service
from luxhw.doctor.finding import Finding, Level, ok, retold, warning
from luxhw.doctor.patient import Patient
from luxhw.errors import LuxError
from luxhw.hardware import pi

CHECKS = (
    machine.model,
    machine.system,
    machine.power,
    forest.driver,
    forest.spi,
    forest.core_clock,
    forest.audio,
    forest.gpio_chip,
    permissions.permissions,
    forest.health,
    arena.arena,
    service.state,
    service.service,
)


def run_checks(
    config_path: Path | None, state_dir: Path, root: Path, status: Mapping[str, Any] | None
) -> list[Finding]:
    config, findings = _config(config_path, state_dir, root)
    if status and status.get("demo"):
        config = _without_hardware(config)
    patient = Patient(root, config, state_dir, pi.detect(root), status, service.ask_systemd(root))
    for check in CHECKS:
        try:
            findings += check(patient)
        except OSError as error:
            message = f"This could not be checked ({error})."
            name = check.__name__.replace("_", "-")
            findings.append(warning(name, message, "Run: sudo luxhw doctor"))
    return findings


def _config(named: Path | None, state_dir: Path, root: Path) -> tuple[Config, list[Finding]]:
    """The config that the daemon would use, or else the defaults, so that the rest is checked."""
    installed = root / places.CONFIG.relative_to("/")
    path = named or installed
    if path in (installed, places.CONFIG) and not path.exists():
        return parse_config(""), [ok("config", f"There is no {path}, so the defaults apply.")]
    try:
        return load_config(path), [ok("config", f"{path} is valid.")]
    except LuxError as error:
        last_good = _last_good(path, state_dir)
        level: Level = "warning" if last_good else "fault"
        cure = f"Correct {path}, then run: sudo systemctl restart luxhw"
        findings = [retold("config", level, line, cure) for line in str(error).splitlines()]
        if last_good:
            message = "The config is broken, so the last one that worked is used instead."
            findings.append(warning("config", message, cure))
        return last_good or parse_config(""), findings


def _last_good(path: Path, state_dir: Path) -> Config | None:
    with suppress(LuxError, KeyError, TypeError):
        good = inspect(state_dir).notes["config"]
        if good["path"] == str(path.absolute()):
            return build(Source(path, good["text"], dict(good["files"])))
    return None


def _without_hardware(config: Config) -> Config:
    """A demo has mock boards, whatever its config file says."""
    mock = parse_config('forest.leds.driver = "mock"\narena.port = "mock"')
    return config.model_copy(update={"forest": mock.forest, "arena": mock.arena})
