"""A backup takes notes by an allow-list, so each kind of note must be given a side."""

import ast
from importlib import import_module
from pathlib import Path

import luxhw
from luxhw.backup.notes import BACKED_UP, STAYS
from luxhw.store.notes import SHAPES

ROOT = Path(luxhw.__file__).parent


def keys_put(path):
    """The first argument of each `...store.put(...)`."""
    text = path.read_text()
    for node in ast.walk(ast.parse(text)) if ".put(" in text else ():
        match node:
            case ast.Call(func=ast.Attribute(value=owner, attr="put"), args=[key, _]):
                if "store" in ast.unparse(owner).lower():
                    yield key


def first_word(key, path):
    match key:
        case ast.Constant(value=text) | ast.JoinedStr(values=[ast.Constant(value=text), *_]):
            return text.partition(".")[0]
        case ast.Name(id=name) if name.islower():  # a variable: see what it was given
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.NamedExpr) and node.target.id == name:
                    return first_word(node.value, path)
    module = import_module(".".join(path.relative_to(ROOT.parent).with_suffix("").parts))
    return eval(ast.unparse(key), vars(module)).partition(".")[0]


def test_every_kind_of_note_is_either_backed_up_or_stays():
    words = {first_word(key, path) for path in ROOT.rglob("*.py") for key in keys_put(path)}
    assert {"devices", "learnt", "resumes", "supply dipped in boot"} <= words
    assert (words | SHAPES.keys()) - BACKED_UP - STAYS == set(), "list it in luxhw/backup/notes.py"
    assert not BACKED_UP & STAYS
