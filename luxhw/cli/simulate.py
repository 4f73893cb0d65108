"""`luxhw simulate`: how a map, deck or track plays, over many games among computer players."""

import json
from pathlib import Path
from random import Random
from typing import Any

import click

from luxhw.cli.options import config_and_state_options
from luxhw.config.load import load_config
from luxhw.engine.game import Game
from luxhw.engine.installed import find_game, installed
from luxhw.engine.rules import Json, Player, Seating
from luxhw.engine.simulate import play_many, summarise
from luxhw.errors import LuxError

MAX_GAMES = 10_000_000
_BOTS: dict[str, Player] = {"ordinary": "ordinary", "strong": "strong", "random": "random"}


def _installed_game(ctx: click.Context, param: click.Parameter, name: str) -> str:
    names = [*installed().recorded, *installed().unusable]
    return str(click.Choice(names, case_sensitive=False).convert(name, param, ctx))


class _ListingGames(click.Command):
    """Imports the games only when the help is shown, and not before `--state-dir` is read."""

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.epilog = f"GAME is one of: {', '.join(installed().recorded) or 'none'}."
        super().format_epilog(ctx, formatter)


@click.command(cls=_ListingGames)
@click.argument("name", metavar="GAME", callback=_installed_game)
@config_and_state_options
@click.option("--players", type=int, metavar="N", help="Default: one for each of --bots, or 2.")
@click.option(
    "--bots",
    default="ordinary",
    metavar="LIST",
    help="ordinary (the default), strong or random: one for all, or one a seat, as strong,random.",
)
@click.option("--difficulty", default="normal", metavar="NAME", help="Default: normal.")
@click.option(
    "--games", type=click.IntRange(1, MAX_GAMES), default=200, metavar="N", help="Default: 200."
)
@click.option("--seed", type=int, default=1, metavar="N", help="The same seed, the same games.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as one line of JSON.")
def command(
    name: str,
    config_path: Path | None,
    state_dir: Path,
    players: int | None,
    bots: str,
    difficulty: str,
    games: int,
    seed: int,
    as_json: bool,
) -> None:
    """Judge a map, deck or track by computer play.

    Reports each seat's win rate and the games' length, with 95% intervals.
    """
    from rich.console import Console
    from rich.progress import track

    config = load_config(config_path, state_dir, strict=False)
    game = find_game(name)
    seating = Seating(_seats(game, players, bots), _difficulty(game, difficulty))
    context = config.context(config.board_playing(name), Random(seed))
    game.check(context)
    if why := game.why_unplayable(context):
        # Its other modes follow the same rules, so the settings are still worth judging.
        other = next((mode for mode in game.modes() if not mode.why_unplayable(context)), None)
        if other is None:
            raise LuxError(why)
        click.echo(f"{game.title} does not fit this matrix, but {other.title} does.", err=True)
    game.check_simulation(context, seating)
    console = Console(stderr=True)
    outcomes = track(
        play_many(game, context, seating, games, seed),
        str(game.title),
        total=games,
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    results = {"game": name, "difficulty": seating.difficulty, "seed": seed}
    results |= summarise(outcomes, seating, game.cooperative)
    click.echo(json.dumps(results) if as_json else "\n".join(_lines(str(game.title), results)))


def _seats(game: Game[Any], players: int | None, bots: str) -> tuple[Player, ...]:
    words = bots.lower().replace(",", " ").split()
    if not words or any(word not in _BOTS for word in words):
        raise click.BadParameter(
            f"{bots!r} is no list of bots. Use {', '.join(_BOTS)}, with commas between.",
            param_hint="--bots",
        )
    count = max(len(words), 2) if players is None else players
    if count not in game.players:
        raise click.BadParameter(
            f"{game.title} is for {game.players[0]} to {game.players[-1]} players, not {count}.",
            param_hint="--bots" if players is None else "--players",
        )
    if len(words) not in (1, count):
        raise click.BadParameter(
            f"{len(words)} bots for {count} seats. Name one for all, or one for each seat.",
            param_hint="--bots",
        )
    return tuple(_BOTS[word] for word in words) * (count // len(words))


def _difficulty(game: Game[Any], typed: str) -> str:
    offered = game.difficulties or ("normal",)
    if typed.lower() not in offered:
        raise click.BadParameter(
            f"{game.title} has no difficulty {typed!r}. Use {' or '.join(offered)}.",
            param_hint="--difficulty",
        )
    return typed.lower()


def _lines(title: str, results: Json) -> list[str]:
    games, length = results["games"], results["actions"]
    lines = [
        f"{title}, {results['difficulty']}: {games:,} game{'s' * (games != 1)}, "
        f"seed {results['seed']}",
        "",
    ]
    if results["team"]:
        bots = ", ".join(seat["bot"] for seat in results["seats"])
        rate, interval = _percentages(results["team"])
        lines.append(f"The team ({bots}) wins {rate} (95% interval: {interval}).")
    else:
        lines.append("seat  bot         wins    95% interval  times fair share")
        for seat in results["seats"]:
            rate, interval = _percentages(seat)
            lines.append(
                f"{seat['seat']:<6}{seat['bot']:<10}{rate:>6}{interval:>16}"
                f"{seat['times_fair']:>18.2f}"
            )
        lines.append("")
    if length:
        sure = " (95% interval: {} to {})".format(*length["interval"]) if length["interval"] else ""
        lines.append(f"A game takes {length['mean']} actions on average{sure}.")
        lines.append(f"Half end within {length['median']}, nine in ten within {length['p90']}.")
    if results["shared"]:
        lines.append(f"Shared wins, each split among its winners: {results['shared']:,}.")
    if results["unfinished"]:
        lines.append(f"Given up unfinished, and won by nobody: {results['unfinished']:,}.")
    return lines


def _percentages(entry: Json) -> tuple[str, str]:
    low, high = entry["interval"]
    return f"{entry['win_rate']:.1%}", f"{low:.1%} to {high:.1%}"
