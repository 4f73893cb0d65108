"""Bad bytes on the card cost no more than what they hit."""

import json
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from luxhw.cli import main
from luxhw.doctor import service
from luxhw.parents.play_limits import LIMITS
from luxhw.store.database import inspect, read_notes
from luxhw.store.known import LAST_GOOD
from tests.store.any_note import note
from tests.store.family import FIRST_RELEASE, make_state, started, use_everything
from tests.store.saved import saved_games
from tests.store.test_card import full_card
from tests.web.served import Served

PAGE = 4096
NOTES_INDEX, GAMES_INDEX = 2 * PAGE, 4 * PAGE


@pytest.fixture
def folder(tmp_path):
    make_state(tmp_path / "state")
    return tmp_path / "state"


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(FIRST_RELEASE, tmp_path / "state")


def sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / "luxhw.db")) as connection, connection:
        return connection.execute(statement, values).fetchall()


def flip(folder, place, bit=0):
    image = bytearray((folder / "luxhw.db").read_bytes())
    image[place] ^= 1 << bit
    with (folder / "luxhw.db").open("r+b") as file:
        file.write(image)
    return bytes(image)


def doctor(folder):
    patient = SimpleNamespace(state_dir=folder, root=folder.parent)
    finding = next(service.saved_games(patient))
    return f"{finding.level}: {finding.message}"


def junk_like(value):
    """`value` with each part in turn missing, or of another type."""
    yield from (junk for junk in (None, 7, "x", [7], {"x": 7}) if type(junk) is not type(value))
    if isinstance(value, dict):
        for key, inner in value.items():
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: junk} for junk in junk_like(inner))
    elif isinstance(value, list) and value:
        yield from ([junk, *value[1:]] for junk in junk_like(value[0]))


@pytest.mark.parametrize(
    "key",
    ["config", "devices", "mode.forest", "play.classic", "seating.lighthouse"],
)
def test_no_damaged_note_of_an_earlier_release_stops_a_start_or_a_game(old, key):
    image = (old / "luxhw.db").read_bytes()
    [(text,)] = sql(old, "SELECT value FROM notes WHERE key = ?", key)
    for junk in ["{oops", b'"\xff"', *map(json.dumps, junk_like(json.loads(text)))]:
        (old / "luxhw.db").write_bytes(image)
        sql(old, "UPDATE notes SET value = ? WHERE key = ?", junk, key)
        with started(old) as store:
            assert store.unfinished("lighthouse"), junk
            assert use_everything(store) == 0, junk
        assert store.unsaved is None, junk


def test_one_damaged_device_of_an_earlier_release_leaves_the_others_paired(old):
    devices = inspect(old).notes["devices"]
    sql(old, "UPDATE notes SET value = ? WHERE key = 'devices'", json.dumps([{}, *devices]))
    with started(old) as store:
        assert inspect(old).notes["devices"] == devices != []
        assert "paired devices" in str(store.damage)


@pytest.mark.parametrize(("was", "now"), [("= 1500", "= 9500"), ('"crc"', '"crb"')])
def test_a_config_kept_by_0_2_0_is_held_to_its_checksum(tmp_path, was, now):
    shutil.copytree(FIRST_RELEASE.with_name("0.2.0"), tmp_path, dirs_exist_ok=True)
    assert read_notes(tmp_path).get(LAST_GOOD)
    sql(tmp_path, "UPDATE notes SET value = replace(value, ?, ?)", was, now)
    assert read_notes(tmp_path).is_lost(LAST_GOOD)


@pytest.mark.parametrize("table", ["notes", "spare_notes"])
@pytest.mark.parametrize(
    "change",
    [
        "UPDATE {} SET value = replace(value, '45', '95')",
        "UPDATE {} SET value = replace(value, '0.5', '0.9')",
        "UPDATE {} SET value = replace(value, '1500', '9500')",
        "UPDATE {} SET key = 'family/limitr' WHERE key = 'family/limits'",
        "DELETE FROM {} WHERE key = 'family/limits'",
    ],
)
def test_a_changed_note_is_mended_from_its_other_copy(folder, table, change):
    before = inspect(folder)
    sql(folder, change.format(table))
    assert "damaged" in doctor(folder)
    with started(folder) as store:
        assert "mended" in str(store.damage) and store.get(LIMITS).minutes == 45
    assert inspect(folder) == before


@pytest.mark.parametrize(
    "change", ["UPDATE {} SET value = replace(value, '45', '95')", "DELETE FROM {}"]
)
def test_a_lost_note_is_told_after_every_start_until_a_parent_dismisses_it(folder, change):
    for table in "notes", "spare_notes":
        sql(folder, f"{change.format(table)} WHERE key = 'family/limits'")
    for _ in range(2):
        with started(folder) as store:
            assert "has lost some settings, limits" in str(store.damage)
            assert store.is_lost(LIMITS) and store.get(LIMITS).minutes is None
            assert not store.is_lost(LAST_GOOD) and not store.is_lost(note("never put"))
    assert doctor(folder).startswith("warning: The card has lost")
    with started(folder) as store:
        store.dismiss_loss()
    with started(folder) as store:
        assert store.damage is None and store.is_lost(LIMITS)


@pytest.mark.parametrize("status", ["finished", "unfinished"])
@pytest.mark.parametrize(
    ("change", "left"),
    [
        ("UPDATE games SET data = replace(data, '15', '16')", ["set aside"]),
        ("UPDATE games SET status = 'abandoned'", ["set aside"]),
        ("DELETE FROM games", []),
    ],
)
def test_a_changed_game_is_set_aside_and_told(folder, status, change, left):
    before = inspect(folder).rows
    [number] = [row.id for row in before if (row.mode, row.status) == ("lighthouse", status)]
    sql(folder, f"{change} WHERE id = ?", number)
    with started(folder) as store:
        assert "saved games" in str(store.damage)
    after = inspect(folder).rows
    assert [row.status for row in after if row.id == number] == left
    assert [row for row in after if row.id != number] == [row for row in before if row.id != number]


def test_a_game_that_is_damaged_after_the_start_is_caught_when_it_is_read(folder):
    with started(folder) as store:
        sql(folder, "UPDATE games SET saved_at = 5 WHERE status = 'finished' AND mode = 'luxantis'")
        assert {game.mode for game in store.history("finished")} == {"lighthouse", "lightbringer"}
        store.flush()
        assert "saved games" in str(store.damage)
    assert inspect(folder).damage is None and read_notes(folder).loss


@pytest.mark.parametrize(
    ("place", "bit"),
    [
        pytest.param(0, 0, id="magic"),
        pytest.param(16, 0, id="page size"),
        pytest.param(18, 1, id="write version"),
        pytest.param(63, 1, id="format 0"),
        pytest.param(63, 0, id="format 3"),
        pytest.param(b"saved_at INTEGER", 0, id="schema"),
        pytest.param(NOTES_INDEX + 9, 0, id="pointer in an index"),
        pytest.param(NOTES_INDEX, 2, id="whole index"),
        pytest.param(GAMES_INDEX + 4, 0, id="count in an index"),
    ],
)
def test_a_flip_outside_the_rows_loses_nothing(folder, place, bit):
    before = inspect(folder)
    if isinstance(place, bytes):
        place = (folder / "luxhw.db").read_bytes().index(place)
    damaged = flip(folder, place, bit)
    assert doctor(folder).startswith("warning") and "damaged" in doctor(folder)
    with started(folder) as store:
        assert store.damage
    assert (store.unsaved, inspect(folder)) == (None, before)
    assert (folder / "luxhw.db.damaged-1").read_bytes() == damaged


def test_a_file_cut_short_keeps_its_first_rows(folder):
    before = inspect(folder)
    (folder / "luxhw.db").write_bytes((folder / "luxhw.db").read_bytes()[:-PAGE])
    with started(folder) as store:
        assert 0 < len(store.history()) <= len(before.rows)
        assert store.damage


def test_damage_during_play_is_mended_at_the_next_write(folder):
    with started(folder) as store:
        store.flush()
        before = inspect(folder)
        flip(folder, 27)  # the count of changes, so that SQLite reads its pages again
        flip(folder, NOTES_INDEX, 2)
        store.put(note("fresh"), 1)
        store.flush()
        assert store.unsaved is None and store.damage
    after = inspect(folder)
    assert (after.notes, after.rows) == (before.notes | {"family/fresh": 1}, before.rows)


def test_a_damaged_file_on_a_full_card_is_played_from_and_left_as_it_is(folder):

    damaged = flip(folder, 0)
    with full_card(), started(folder) as store:
        store.flush()
    assert store.unfinished("lighthouse") and "full" in str(store.unsaved)
    assert (folder / "luxhw.db").read_bytes() == damaged
    assert not list(folder.glob("*.damaged*")) + list(folder.glob("*.new"))


@pytest.mark.daemon
@pytest.mark.parametrize(
    "change",
    ["data = x'ff00'", "mode = 'chess'", "status = 'finishee', saved_at = 'never'"],
)
def test_one_bad_game_hides_no_other(folder, change):
    games = saved_games(folder)
    finished = {game.mode: game.id for game in games if game.status == "finished"}
    bad = finished.pop("lighthouse")
    sql(folder, f"UPDATE games SET {change} WHERE id = ?", bad)
    assert "damaged" in doctor(folder)
    history = ["history", "--state-dir", str(folder)]
    assert len(json.loads(CliRunner().invoke(main, [*history, "--json"]).stdout)) == len(games)
    for more in [], ["--export", str(bad)]:
        assert CliRunner().invoke(main, [*history, *more]).exit_code == 0
    with closing(Served(folder.parent)) as served:
        assert {game["id"] for game in served.get("games")["games"]} == set(finished.values())
        assert served.http.get(f"/api/games/{bad}/steps/0").status_code == 404
        assert served.http.get(f"/api/games/{bad}/record").status_code in (200, 404)


def test_half_an_emoji_from_an_earlier_release_does_not_reach_a_page(old):
    sql(old, "INSERT INTO notes VALUES ('names.lighthouse', ?)", r'["Zo\u00eb \ud83e"]')
    assert read_notes(old).get(note("names.lighthouse")) == ["Zoë ?"]


def test_the_doctor_tells_a_state_folder_that_is_a_file(folder):
    assert doctor(folder).startswith("ok: 3 unfinished games")
    shutil.rmtree(folder)
    folder.touch()
    assert doctor(folder) == f"warning: {folder} is a file, not a folder."
