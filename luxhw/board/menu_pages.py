"""What the menu offers, and the questions that start a game."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, Protocol, TypeVar

from luxhw.board import icons, joining
from luxhw.board.controls import Controls
from luxhw.board.menu import Item, MenuPage
from luxhw.board.screens import PairingCode, Shutdown
from luxhw.board.services import Hotspot, Pairing
from luxhw.board.wifi_password import OPENING, PASSWORD, WifiPassword
from luxhw.board.wind_down import WindDown, WindDownHost
from luxhw.config.settings import CEILINGS
from luxhw.engine.game import Mode
from luxhw.engine.installed import installed
from luxhw.engine.play import FOUR_BUTTONS, Context
from luxhw.engine.rules import Difficulty, Player, Seating
from luxhw.light.sprite import Sprite
from luxhw.messages import Message, say, verbatim

Answer = TypeVar("Answer")

BRIGHTNESS_STEPS = (0.05, 0.1, 0.2, 0.3, 0.5, 1.0)
VOLUME_STEPS = (0.0, 0.3, 0.45, 0.6, 0.8, 1.0)
LARGEST_ICON = 5
MOST_GAMES = 4
PLAYERS: dict[Player, Message] = {
    "human": say("A person"),
    "ordinary": say("The computer"),
    "strong": say("The clever computer"),
}
DIFFICULTIES: dict[Difficulty, Message] = {
    "easy": say("Easy"),
    "normal": say("Normal"),
    "hard": say("Hard"),
    "harder": say("Harder"),
}
_PERSON: tuple[Player, ...] = ("human",)
_LEARN = say("Which game would you like to learn?")
_WHICH, _MORE_GAMES = say("Which game?"), say("More games")


class MenuHost(WindDownHost, Protocol):
    """What the menu needs of its board."""

    controls: Controls
    wind_down: WindDown
    mode: Mode | None

    def offers(self, mode: Mode) -> bool: ...
    def begin(self, mode: Mode, seating: Seating) -> None: ...
    def resume(self, mode: Mode) -> None: ...
    def teach(self, mode: Mode) -> None: ...
    def open_menu(self, page: MenuPage | None = None) -> None: ...


def spoken_lines(modes: Iterable[Mode], context: Context) -> Iterator[Message]:
    """Every question and answer below. A test walks the menu to see that none is left out."""
    yield from (say("What next?"), say("Brightness"), say("Volume"), say("Sleep"), say("Pair"))
    yield from (say("How bright?"), say("How loud?"), say("How many play?"), say("How hard?"))
    yield from (say("Shut down"), say("Shut down?"), say("Yes"), say("No"))
    yield from (say("Leave the new Wi-Fi"), say("Leave the new Wi-Fi?"), OPENING, PASSWORD)
    yield from (say("Go on, or start anew?"), say("Go on"), say("New game"))
    yield from (say("Play, or learn how?"), say("Lesson"), _LEARN, _WHICH, _MORE_GAMES)
    yield from (say("Settings"), *PLAYERS.values(), *DIFFICULTIES.values())
    for mode in modes:
        yield from filter(None, (mode.title, mode.group_title))
        yield from map(verbatim, mode.players)
        for option in mode.options(context):
            yield from (option.question, *(variant.label for variant in option.variants))
        for name, _ in mode.seat_colours(context) if mode.players else ():
            yield from (say("Who plays {colour}?", colour=name), *joining.spoken_lines([name]))


def top_page(board: MenuHost) -> MenuPage:
    """At most six pictures: up to four for the games, then the settings and sleep."""
    sleep = Item(say("Sleep"), icons.MOON, board.sleep)
    if board.wind_down.reason:  # only what a parent may need is left
        light = [_mode_item(board, mode) for mode in board.wind_down.night_lights()]
        return MenuPage(say("What next?"), [sleep, *light, *_for_parents(board)])
    games: dict[str, list[Mode]] = {}
    for mode in filter(board.offers, board.saved_games.shown):
        games.setdefault(mode.game, []).append(mode)
    groups = list(games.values())
    if len(groups) > MOST_GAMES:
        groups[MOST_GAMES - 1 :] = [list(chain(*groups[MOST_GAMES - 1 :]))]
    items = [_game_item(board, modes) for modes in groups]
    key = f"{board.name}.leds.brightness"
    ask = partial(_scale, board, say("How bright?"), key, BRIGHTNESS_STEPS, icons.glow)
    levels = [Item(say("Brightness"), icons.SUN, ask)]
    sound = board.services.settings.config.sound
    if sound.device != "off" and sound.max_volume:
        ask = partial(_scale, board, say("How loud?"), "sound.volume", VOLUME_STEPS, icons.loudness)
        levels.append(Item(say("Volume"), icons.SPEAKER, ask))
    settings = MenuPage(say("What next?"), [*levels, *_for_parents(board)])
    items += _group(say("Settings"), icons.GEAR, settings), sleep
    last = next((at for at, modes in enumerate(groups) if board.mode in modes), 0)
    return MenuPage(say("What next?"), items, last)


def _group(label: Message, icon: Sprite, page: MenuPage) -> Item:
    return Item(label, icon, lambda: page, inside=page.items)


def _mode_item(board: MenuHost, mode: Mode) -> Item:
    return Item(mode.title, mode.icon, partial(_pick, board, mode))


def _game_item(board: MenuHost, modes: Sequence[Mode]) -> Item:
    """One picture for all of a game's modes, or for all the games that are left over."""
    page = _page(_WHICH, {mode: _mode_item(board, mode) for mode in modes}, board.mode)
    if len(modes) == 1:
        return page.item
    if modes[0].game != modes[-1].game:
        return _group(_MORE_GAMES, icons.MORE, page)
    game = installed().games.get(modes[0].game, modes[0])
    return _group(game.group_title or game.title, game.icon, page)


def _for_parents(board: MenuHost) -> Iterator[Item]:
    if pairing := board.services.pairing:
        yield Item(say("Pair"), icons.TABLET, partial(_pair, board, pairing))
        if (hotspot := board.services.hotspot) and hotspot.unreached:
            leave = partial(_leave_network, board, pairing, hotspot)
            ask = partial(_confirm, say("Leave the new Wi-Fi?"), leave)
            yield Item(say("Leave the new Wi-Fi"), icons.NO_WIFI, ask)
    if power_off := board.services.power_off:
        ask = partial(_confirm, say("Shut down?"), lambda: board.show(Shutdown(power_off)))
        yield Item(say("Shut down"), icons.POWER, ask)


def open_first_page(board: MenuHost) -> None:
    """Offers the lessons to a household that has neither played a game nor passed one."""
    modes = [mode for mode in board.saved_games.shown if mode.players and board.offers(mode)]
    taught = [mode for mode in modes if mode.lesson(board.context)]
    items = [Item(mode.title, mode.icon, partial(board.teach, mode)) for mode in taught]
    if not items or not all(map(board.saved_games.is_new, modes)):
        board.open_menu()
        return
    items.append(Item(_MORE_GAMES, icons.MORE, board.open_menu))
    page = MenuPage(_LEARN, items, stays=True)
    _facing_learner(board, modes[0], partial(board.open_menu, page))


def _facing_learner(board: MenuHost, mode: Mode, then: Callable[[], None]) -> None:
    """Calls `then`, after asking for the learner's side if that is not known yet."""

    def joined(sides: Sequence[str]) -> None:
        board.controls.menu_side = sides[0] if sides else ""
        then()

    if _can_join(board, mode) and not board.controls.menu_side:
        board.show(joining.Joining(mode.seat_colours(board.context)[:1], joined))
    else:
        then()


def _can_join(board: MenuHost, mode: Mode) -> bool:
    return board.controls.at_side and set(mode.keys) <= set(FOUR_BUTTONS)


def _page(question: Message, items: Mapping[Any, Item], last: object) -> MenuPage:
    """Opens on the last answer, so that accepting every page repeats the last game."""
    return MenuPage(question, list(items.values()), list(items).index(last) if last in items else 0)


def _confirm(question: Message, then: Callable[[], None]) -> MenuPage:
    """Opens on No, so that even a key that chatters cannot halt the Pi."""
    yes = Item(say("Yes"), icons.YES, then)
    return MenuPage(question, [Item(say("No"), icons.NO, lambda: None), yes])


def _pair(board: MenuHost, pairing: Pairing) -> None:
    def show_code() -> None:
        board.show(PairingCode(pairing))

    if hotspot := board.services.hotspot:
        board.show(WifiPassword(board.layout, hotspot, show_code))
    else:
        show_code()


def _leave_network(board: MenuHost, pairing: Pairing, hotspot: Hotspot) -> None:
    """The way out of a network that keeps its devices apart, as a hotel's does."""
    hotspot.forget_unreached()
    _pair(board, pairing)


def _scale(
    board: MenuHost,
    question: Message,
    key: str,
    steps: Sequence[float],
    icon: Callable[[int], Sprite],
) -> MenuPage:
    settings = board.services.settings
    values = settings.values()
    current, steps = values[key], _squeezed(steps, values[CEILINGS[key]])
    # The present level stands in for its nearest step, so that just looking changes nothing.
    # Only 0 stands in for 0, or silence would be out of reach.
    nearest = min((s for s in steps if s or not current), key=lambda step: abs(step - current))
    levels = [current if step == nearest else step for step in steps]
    items = [
        Item(
            verbatim(f"{level:.0%}"),
            icon(round(number * LARGEST_ICON / max(len(levels) - 1, 1))),
            partial(settings.change, {key: level}),
            partial(settings.preview, key, level),
        )
        for number, level in enumerate(levels)
    ]
    restore = partial(settings.preview, key, None)
    return MenuPage(question, items, levels.index(current), scale=True, cancel=restore)


def _squeezed(steps: Sequence[float], ceiling: float) -> list[float]:
    """The same scale, from its lowest step up to the ceiling. Steps that meet become one."""
    lowest = steps[0]
    share = (ceiling - lowest) / (1 - lowest)
    between = (round(lowest + (step - lowest) * share, 2) for step in steps[1:-1])
    return sorted({lowest, *(step for step in between if step < ceiling), ceiling})


def _pick(board: MenuHost, mode: Mode) -> MenuPage | None:
    if not mode.players:
        board.resume(mode)
        return None
    items: dict[object, Item] = {}
    if board.saved_games.is_unfinished(mode):
        items["go on"] = Item(say("Go on"), icons.GO_ON, partial(board.resume, mode))
    question = say("Go on, or start anew?") if items else say("Play, or learn how?")
    items["new"] = Item(say("New game"), icons.NEW, partial(_players, board, mode))
    if mode.lesson(board.context):
        teach = partial(_facing_learner, board, mode, partial(board.teach, mode))
        items["lesson"] = Item(say("Lesson"), icons.LESSON, teach)
    if len(items) == 1:
        return _players(board, mode)
    return _page(question, items, board.saved_games.is_new(mode) and "lesson")


def _players(board: MenuHost, mode: Mode) -> MenuPage | None:
    if not _can_join(board, mode):
        return _count(board, mode, ())

    def joined(sides: tuple[str, ...]) -> None:
        board.controls.menu_side = board.controls.menu_side or next(iter(sides), "")
        if page := _count(board, mode, sides):
            board.open_menu(page)

    board.show(joining.Joining(mode.seat_colours(board.context)[: max(mode.players)], joined))
    return None


def _ask(
    question: Message,
    answers: Mapping[Answer, tuple[Message, Sprite]],
    last: object,
    then: Callable[[Answer], MenuPage | None],
) -> MenuPage:
    """Each answer has a label and an icon. `then` gets the one that is accepted."""
    items = {answer: Item(*shown, partial(then, answer)) for answer, shown in answers.items()}
    return _page(question, items, last)


def _count(board: MenuHost, mode: Mode, sides: tuple[str, ...]) -> MenuPage | None:
    """Those who have joined from `sides` take the first seats. This asks about any further ones."""
    then = partial(_seat, board, mode, Seating(_PERSON * len(sides), sides=sides))
    if len(sides) == max(mode.players):
        return then(len(sides))
    colours = [colour for _, colour in mode.seat_colours(board.context)]
    counts = {n: (verbatim(n), icons.crowd(colours[:n])) for n in mode.players if n >= len(sides)}
    last = len(sides or board.saved_games.last_seating(mode).players) or 2
    return _ask(say("How many play?"), counts, last, then)


def _seat(board: MenuHost, mode: Mode, seating: Seating, count: int) -> MenuPage | None:
    """Asks who takes the next free seat, until there are `count` players."""
    taken = seating.players if mode.computers else _PERSON * count
    if len(taken) == count:
        return _difficulty(board, mode, replace(seating, players=taken))
    name, colour = mode.seat_colours(board.context)[len(taken)]
    last = next(iter(board.saved_games.last_seating(mode).players[len(taken) :]), "human")
    return _ask(
        say("Who plays {colour}?", colour=name),
        {kind: (label, icons.player(kind, colour)) for kind, label in PLAYERS.items()},
        "ordinary" if seating.sides and last == "human" else last,  # the people have all joined
        lambda kind: _seat(board, mode, replace(seating, players=(*taken, kind)), count),
    )


def _difficulty(board: MenuHost, mode: Mode, seating: Seating) -> MenuPage | None:
    if len(levels := mode.difficulties) < 2:
        return _options(board, mode, seating)
    return _ask(
        say("How hard?"),
        {each: (DIFFICULTIES[each], icons.stairs(n, len(levels))) for n, each in enumerate(levels)},
        board.saved_games.last_seating(mode).difficulty,
        lambda level: _options(board, mode, replace(seating, difficulty=level)),
    )


def _options(board: MenuHost, mode: Mode, seating: Seating) -> MenuPage | None:
    """Asks the mode's next own question. After the last, the game begins."""
    given = seating.variants
    if unanswered := mode.options(board.context)[len(given) :]:
        variants = {each.id: (each.label, each.icon) for each in unanswered[0].variants}
        return _ask(
            unanswered[0].question,
            variants,
            next((v for v in board.saved_games.last_seating(mode).variants if v in variants), None),
            lambda variant: _options(board, mode, replace(seating, variants=(*given, variant))),
        )
    # A computer does not take the name of the child who sat there last.
    seats = zip(board.saved_games.names(mode), seating.players, strict=False)
    names = tuple(name if player == "human" else "" for name, player in seats)
    board.begin(mode, replace(seating, names=names))
    return None
