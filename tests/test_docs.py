"""The manual's links lead somewhere, and its commands and flags exist."""

import re
from pathlib import Path

import click
import pytest

from luxhw.cli import COMMANDS, main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "tests/rigs/pi/README.md"]
BLOCK = re.compile(r"^```.*?^```|(?:^ {4}[^\n]*\n)+", re.M | re.S)
SPAN = re.compile(r"`([^`]+)`")
# Only where a shell would take it for the program, so not in `systemctl restart luxhw`.
CALL = re.compile(r"(?:^\s*|\$ |sudo |env \S+ |bin/)luxhw +([^#|&>;\n]+)", re.M)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def read(page):
    return page.read_text(encoding="utf-8")


def anchors(text):
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", text), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(text):
    targets = re.findall(r"\]\(([^)\s]+)\)", SPAN.sub("", BLOCK.sub("", text)))
    return [target for target in targets if "://" not in target]


def dead_links(page):
    for link in links(read(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(read(target))):
            yield link


def code_in(text):
    spans = SPAN.findall(BLOCK.sub("", text))
    return BLOCK.findall(text) + [" ".join(span.split()) for span in spans]


def calls(text):
    return [call.split() for code in code_in(text) for call in CALL.findall(code)]


def command_of(words):
    """The command that the first words name, or None."""
    command, words = main, iter(words)
    while isinstance(command, click.Group) and not (word := next(words, "-")).startswith("-"):
        command = command.get_command(click.Context(command), word)
    return command


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def flags_of(command):
    return {"--help", *(name for option in command.params for name in option.opts)}


def wrong_calls(text):
    for words in calls(text):
        command = command_of(words)
        if command is None or flags_in(" ".join(words)) - flags_of(command):
            yield " ".join(words)


def every_flag(command=main):
    flags = {flag for flag in flags_of(command) if flag.startswith("--")}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            flags |= every_flag(command.get_command(context, name))
    return flags


@each_page
def test_every_link_and_anchor_resolves(page):
    assert list(dead_links(page)) == []


@each_page
def test_every_command_exists_and_takes_its_flags(page):
    assert list(wrong_calls(read(page))) == []


@each_page
def test_a_flag_shown_alone_belongs_to_a_command_or_the_installer(page):
    scripts = ROOT / "systemd/install.sh", ROOT / "tests/bench/run.py"
    known = every_flag().union(*(flags_in(read(script)) for script in scripts))
    alone = [code for code in code_in(read(page)) if code.startswith("--")]
    assert flags_in(" ".join(alone)) <= known


@each_page
def test_every_make_target_exists(page):
    shown = re.findall(r"^(?:sudo )?make ([a-z-]+)", "\n".join(code_in(read(page))), re.M)
    assert set(shown) <= set(re.findall(r"^([a-z-]+):", read(ROOT / "Makefile"), re.M))


def test_the_manual_shows_every_command_and_flag():
    manual = "\n".join(map(read, PAGES))
    assert {words[0] for words in calls(manual)} >= set(COMMANDS)
    assert every_flag() <= flags_in(manual)


def test_the_readme_leads_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(read(ROOT / "README.md"))}
    assert set(ROOT.glob("docs/*.md")) <= linked


def test_the_checks_catch_mistakes(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# It's here\n"
        "[a](#its-here) [b](page.md#gone) [c](gone.md) `luxhw forest old` `luxhw run --config x`\n"
        "```sh\n# no heading\nsudo luxhw doctor --mend  # a comment\n```\n"
        "[d](#no-heading)\n\n"
        "    luxhw dance\n"
    )
    assert list(dead_links(page)) == ["page.md#gone", "gone.md", "#no-heading"]
    assert list(wrong_calls(read(page))) == ["doctor --mend", "dance", "forest old"]
