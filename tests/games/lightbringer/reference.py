"""The rules again, as plainly as they can be put: cells in a dict, and no code shared."""

from itertools import permutations, product

WAYS = {
    "N": (0, -1),
    "NE": (1, -1),
    "E": (1, 0),
    "SE": (1, 1),
    "S": (0, 1),
    "SW": (-1, 1),
    "W": (-1, 0),
    "NW": (-1, -1),
}
COSTS = {"sprint": 2, "reload": 3, "lens": 3, "pierce": 3, "beam": 4, "nova": 5}


class Reference:
    def __init__(self, setup):
        self.seats = range(1, setup["players"] + 1)
        self.width, self.height = len(setup["map"][0]), len(setup["map"])
        self.cells, self.origins = {}, {}
        for x, y in product(range(self.width), range(self.height)):
            mark = setup["map"][y][x]
            if mark.isalpha():
                seat, number = divmod(ord(mark) - ord("a"), 3)
                mark = str(seat + 1)
                if seat + 1 in self.seats:
                    self.origins[seat + 1, number + 1] = x, y
            self.cells[x, y] = mark if mark == "#" or mark in map(str, self.seats) else "."
        self.market, self.pile = setup["deck"][:4], setup["deck"][4:]
        self.glory = dict.fromkeys(self.seats, 0)
        self.hands = {seat: [] for seat in self.seats}
        self.at, self.to_miss = {}, set()
        self.unplaced = list(self.seats)
        self.turns = list(product(range(1, setup["rounds"] + 1), (1, 2, 3), self.seats))
        self.seat = None
        # Which of the rarer things have happened, so that a test can tell that it met them.
        self.seen = set()

    def next_turn(self):
        while self.turns:
            self.round, self.number, self.seat = self.turns.pop(0)
            self.me = self.seat, self.number
            if self.me in self.to_miss:
                self.to_miss.remove(self.me)
                continue
            if self.me not in self.at:
                if self.origins[self.me] in self.at.values():
                    self.seen.add("blocked rebirth")
                    continue
                self.seen.add("rebirth")
                self.at[self.me] = self.origins[self.me]
            self.movement, self.shots, self.played, self.bounty = 5, 5, set(), 0
            self.colour, self.before = str(self.seat), dict(self.cells)
            return
        self.seat = None

    def line(self, way, length, through_walls=False):
        (x, y), (dx, dy) = self.at[self.me], way
        for _ in range(length):
            squeeze = (
                dx and dy and self.cells.get((x + dx, y)) == self.cells.get((x, y + dy)) == "#"
            )
            x, y = x + dx, y + dy
            if (x, y) not in self.cells:
                return
            if (squeeze or self.cells[x, y] == "#") and not through_walls:
                return
            yield x, y

    def can_take(self, cell):
        fixed = cell in self.origins.values() or self.cells.get(cell, "#") == "#"
        return not fixed and self.cells[cell] != self.colour

    def legal(self):
        if self.unplaced:
            return ["place " + " ".join(order) for order in permutations("123")]
        if self.seat is None:
            return []
        actions = ["end"]
        enemies = [cell for (seat, _), cell in self.at.items() if seat != self.seat]
        for way in WAYS.values():
            for x, y in self.line(way, 1):
                free = self.cells[x, y] == self.colour and (x, y) not in self.at.values()
                if free and self.movement >= abs(way[0]) + abs(way[1]):
                    actions.append(f"walk {x},{y}")
            for x, y in self.line(way, 4 if "lens" in self.played else 2, "pierce" in self.played):
                if (
                    self.shots
                    and self.can_take((x, y))
                    and (self.movement or (x, y) not in enemies)
                ):
                    actions.append(f"shoot {x},{y}")
                if (x, y) in enemies:
                    break
        hand = self.hands[self.seat]
        for card in set(self.market):
            if len(hand) < 3 and COSTS[card] <= self.glory[self.seat]:
                actions.append(f"buy {card}")
        for card in set(hand) if self.movement else ():
            actions += [f"play beam {way}" for way in WAYS] if card == "beam" else [f"play {card}"]
        return actions

    def apply(self, action):
        verb, *words = action.split()
        if verb == "place":
            seat = self.unplaced.pop(0)
            for number, origin in enumerate(words, 1):
                self.at[seat, number] = self.origins[seat, int(origin)]
            if not self.unplaced:
                self.next_turn()
        elif verb == "walk":
            (x, y), (to_x, to_y) = self.at[self.me], map(int, words[0].split(","))
            self.movement -= abs(to_x - x) + abs(to_y - y)
            self.at[self.me] = to_x, to_y
        elif verb == "shoot":
            self.shots -= 1
            self.paint([tuple(map(int, words[0].split(",")))])
        elif verb == "buy":
            self.glory[self.seat] -= COSTS[words[0]]
            self.hands[self.seat].append(words[0])
            self.market[self.market.index(words[0])] = self.pile.pop(0)
        elif verb == "play":
            self.play(*words)
        else:
            fresh = {c for c, mark in self.cells.items() if mark == self.colour != self.before[c]}
            squares = sum({(x + 1, y), (x, y + 1), (x + 1, y + 1)} <= fresh for x, y in fresh)
            self.glory[self.seat] += 2 * squares + self.bounty
            self.next_turn()

    def play(self, card, way=None):
        self.hands[self.seat].remove(card)
        self.pile.append(card)
        self.played.add(card)
        self.seen.add(card)
        self.movement += 3 * (card == "sprint")
        self.shots += 2 * (card == "reload")
        if card == "beam":
            self.paint(list(self.line(WAYS[way], 4)))
        if card == "nova":
            x, y = self.at[self.me]
            self.paint([(x + dx, y + dy) for dx, dy in WAYS.values()])

    def paint(self, cells):
        self.cells.update({cell: self.colour for cell in cells if self.can_take(cell)})
        flooded, waiting = set(), [(-1, -1)]
        while waiting:
            x, y = cell = waiting.pop()
            near = -1 <= x <= self.width and -1 <= y <= self.height
            if near and cell not in flooded and self.cells.get(cell) != self.colour:
                flooded.add(cell)
                waiting += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
        for cell in self.cells:
            if cell not in flooded and self.can_take(cell):
                self.cells[cell] = self.colour
                self.seen.add("enclosure")
        for (seat, number), cell in list(self.at.items()):
            if self.cells[cell] != str(seat):
                del self.at[seat, number]
                self.to_miss.add((seat, number))
                self.bounty += number
                self.seen.add("death" if cell in cells else "death by enclosure")

    def report(self):
        to_act = self.unplaced[0] if self.unplaced else self.seat
        ranks = {s: (list(self.cells.values()).count(str(s)), self.glory[s]) for s in self.seats}
        names = {who: f"{x},{y}" for who, (x, y) in self.at.items()}
        return {
            "to_act": to_act,
            "legal": sorted(self.legal()),
            "winners": None if to_act else [s for s in ranks if ranks[s] == max(ranks.values())],
            "cells": [
                "".join(self.cells[x, y] for x in range(self.width)) for y in range(self.height)
            ],
            "avatars": [[names.get((seat, n)) for n in (1, 2, 3)] for seat in self.seats],
            "glory": list(self.glory.values()),
            "hands": [sorted(hand) for hand in self.hands.values()],
            "market": self.market,
            "turn": self.seat
            and {
                "round": self.round,
                "avatar": self.number,
                "movement": self.movement,
                "shots": self.shots,
            },
        }
