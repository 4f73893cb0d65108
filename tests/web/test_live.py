"""The WebSocket."""

import json
import socket as sockets

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from luxhw.board.view import page_view
from luxhw.web import quotas
from tests.daemon_process import eventually
from tests.web.served import PATIENCE_S, next_view, socket_to


def send(socket, kind, key=""):
    socket.send(json.dumps({"type": kind, "key": key}))


def settle(socket):
    """Returns once the daemon has taken all that was sent."""
    send(socket, "ping")
    while socket.recv(PATIENCE_S) != '{"type":"pong"}':
        pass


@pytest.fixture
def edges(served):
    """Every key edge that reaches the forest board."""
    runner, seen = served.daemon.runners["forest"], []
    real = runner.key
    runner.key = lambda key, down, **how: (seen.append((key, down)), real(key, down, **how))
    return seen


def test_a_new_page_is_sent_the_view_and_then_the_frame(served):
    with socket_to(served) as socket:
        assert json.loads(socket.recv(PATIENCE_S)) == served.view("forest")
        assert len(socket.recv(PATIENCE_S)) == 16 * 16 * 3


def test_pages_stay_in_step_and_a_hold_is_a_real_hold(serve):
    served = serve(speed=20)
    with socket_to(served) as one, socket_to(served) as other:
        served.press("forest", "green")
        send(one, "down", "green")
        menus = [
            next_view(socket, lambda view: view["screen"] == "menu") for socket in (one, other)
        ]
    assert menus[0] == menus[1]


def test_a_page_that_drops_lets_go_of_its_keys(served, edges):
    with socket_to(served) as socket:
        send(socket, "down", "red")
        settle(socket)
        assert edges == [("red", True)]
    eventually(lambda: edges == [("red", True), ("red", False)])
    eventually(lambda: not served.daemon.runners["forest"].watchers)


def test_a_hold_ends_by_itself(served, edges, monkeypatch):
    monkeypatch.setattr(quotas, "MAX_HOLD_MS", 20)
    with socket_to(served) as socket:
        send(socket, "down", "red")
        eventually(lambda: len(edges) == 2)
        send(socket, "up", "red")
        settle(socket)
    assert edges == [("red", True), ("red", False)]


def test_a_key_belongs_to_the_page_that_pressed_it(served, edges):
    with socket_to(served) as one, socket_to(served) as other:
        for socket, kind in ((one, "down"), (one, "down"), (other, "down"), (other, "up")):
            send(socket, kind, "red")
            settle(socket)
        assert edges == [("red", True)]


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ("green", "JSON"),
        (b"\x00", "JSON"),
        ('{"type": "sideways"}', "type"),
        ('{"type": "down", "key": "pink"}', "no such key"),
        (" " * 1000, "1009"),
    ],
)
def test_a_bad_message_closes_the_socket_with_the_reason(served, message, reason):
    with socket_to(served) as socket, pytest.raises(ConnectionClosed, match=reason):
        socket.send(message)
        while True:
            socket.recv(PATIENCE_S)


def test_a_flood_of_messages_closes_the_socket(served, monkeypatch):
    with socket_to(served) as socket, pytest.raises(ConnectionClosed, match="Too many"):
        monkeypatch.setattr(quotas, "LOCAL_RATE", (0, 5))
        for _ in range(10):
            settle(socket)


def test_a_view_is_built_once_however_many_watch(served, monkeypatch):
    runner, built = served.daemon.runners["forest"], []
    monkeypatch.setattr(
        "luxhw.web.live.page_view", lambda board: built.append(runner.refreshes) or page_view(board)
    )
    with socket_to(served) as one, socket_to(served) as other:
        served.press("forest", "green")
        for socket in (one, other):
            next_view(socket, lambda view: view["screen"] == "game" and not view["play"]["showing"])
    assert len(built) == len(set(built)) > 1


def test_a_page_that_stops_reading_holds_up_nobody_and_gets_no_backlog(served, monkeypatch):
    monkeypatch.setattr("luxhw.web.live.FRAME_S", 0)
    monkeypatch.setattr(quotas, "STALL_S", PATIENCE_S)  # on a busy machine, the changes take long
    served.begin("arena", "lightbringer", ["human", "human"])
    line = sockets.socket()
    line.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
    line.connect(("127.0.0.1", served.port))
    changes = 150
    url = f"ws://127.0.0.1:{served.port}/api/boards/arena/live"
    with (
        connect(url, sock=line, max_queue=1, close_timeout=0) as slow,
        socket_to(served, "arena") as quick,
    ):
        for _ in range(changes):
            newest = served.post("boards/arena/resume", mode="lightbringer").json()["version"]
        next_view(quick, lambda view: view["version"] == newest)
        seen = []
        next_view(slow, lambda view: seen.append(view) or view["version"] == newest)
    assert len(seen) < changes / 2


def test_a_page_that_stops_reading_loses_its_socket(served, monkeypatch):
    monkeypatch.setattr("luxhw.web.live.FRAME_S", 0)
    monkeypatch.setattr(quotas, "STALL_S", 0.05)
    monkeypatch.setattr(quotas, "MAX_CONNECTIONS", 2)
    served.begin("arena", "lightbringer", ["human", "human"])
    with sockets.socket() as line:
        line.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
        line.connect(("127.0.0.1", served.port))
        line.sendall(
            b"GET /api/boards/arena/live HTTP/1.1\r\nHost: localhost\r\nConnection: upgrade\r\n"
            b"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        )
        assert line.recv(12) == b"HTTP/1.1 101"
        for _ in range(300):
            served.post("boards/arena/resume", mode="lightbringer")
        eventually(lambda: not served.daemon.runners["arena"].watchers)
        with socket_to(served, "arena") as in_its_place:
            next_view(in_its_place)
