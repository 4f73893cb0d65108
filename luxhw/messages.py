"""What players and parents read, as data. It becomes words only where it is shown.

A message is one whole sentence, or a name. Its English text is its identifier in the gettext
catalogues, which are extracted from the calls to `say` and `say_count`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from gettext import NullTranslations

ENGLISH = NullTranslations()


@dataclass(frozen=True)
class Message:
    """`str` gives it in English."""

    text: str
    values: tuple[tuple[str, "Value"], ...] = ()
    plural: str = ""

    def render(self, language: NullTranslations = ENGLISH) -> str:
        values = {
            name: value.render(language) if isinstance(value, Message) else value
            for name, value in self.values
        }
        if self.plural:
            return language.ngettext(self.text, self.plural, int(values["count"])).format(**values)
        return language.gettext(self.text).format(**values) if self.text else ""

    def filled(self, **values: "Value") -> "Message":
        """The same sentence with these values, for one that was kept in a table."""
        return Message(self.text, (*self.values, *values.items()), self.plural)

    def __str__(self) -> str:
        return self.render()

    def __bool__(self) -> bool:
        return bool(self.text)


# A string here is shown as it is, so it must be a typed name, a key or the like.
Value = Message | str | int | float
NOTHING = Message("")


def say(text: str, /, **values: Value) -> Message:
    """say("{name} wins!", name=winner). `text` must be a literal, or it is never translated."""
    return Message(text, tuple(values.items()))


def say_count(one: str, many: str, count: int, /, **values: Value) -> Message:
    """say_count("One step is left.", "{count} steps are left.", steps)"""
    return Message(one, (("count", count), *values.items()), many)


def verbatim(text: str | int) -> Message:
    """What is the same in every language, such as a number or a typed name."""
    return Message("{text}", (("text", text),))


def sentences(*parts: Message) -> Message:
    """Whole sentences, one after another. Empty ones are left out."""
    return _joined(" ", filter(None, parts))


def all_of(items: Iterable[Value]) -> Message:
    """ "A, B and C" """
    *others, last = items
    if others:
        return say("{others} and {last}", others=_joined(", ", others), last=last)
    return last if isinstance(last, Message) else verbatim(str(last))


def _joined(separator: str, parts: Iterable[Value]) -> Message:
    named = {f"s{number}": part for number, part in enumerate(parts)}
    return Message(separator.join(f"{{{name}}}" for name in named), tuple(named.items()))
