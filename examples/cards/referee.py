#!/usr/bin/env python3
"""A referee for a hidden card game for three, with duplicate play and a picture.

Each seat gets five of the cards 1 to 18. The seats play one card each in turn, and the highest card takes the
trick. Its owner begins the next trick. A seat's score is the number of its tricks.
"""

import json
import random
import sys

SEATS = range(3)
HAND = 5
DECK = range(1, 19)
HELLO = {"title": "Tricks", "hidden": True, "seats": 3, "ranking": "score", "worst": 0, "duplicate": True}

Answer = dict[str, object]


def words(numbers: list[int]) -> str:
    return " ".join(map(str, numbers))


class Game:
    def __init__(self, seed: int) -> None:
        cards = random.Random(seed).sample(DECK, HAND * len(SEATS))
        self.hands = [sorted(cards[seat * HAND : (seat + 1) * HAND]) for seat in SEATS]
        self.trick: list[int] = []
        self.played: list[int] = []  # The cards of earlier tricks.
        self.scores = [0 for _ in SEATS]
        self.seat = 0
        self.out: set[int] = set()

    def play(self, card: int) -> None:
        self.hands[self.seat].remove(card)
        self.trick.append(card)
        self.seat = (self.seat + 1) % len(SEATS)
        if len(self.trick) == len(SEATS):
            self.seat = (self.seat + self.trick.index(max(self.trick))) % len(SEATS)
            self.scores[self.seat] += 1
            self.played, self.trick = self.played + self.trick, []

    def stand_in(self) -> int:
        """A seat that is out still tries to take tricks. If it gave up, its neighbours would get them."""
        hand = self.hands[self.seat]
        return next((card for card in hand if card > max(self.trick, default=0)), hand[0])

    def view(self, shown: list[int]) -> str:
        """The game, with the hands of the seats that are `shown`."""
        rows = [("hand", self.hands[seat]) for seat in shown]
        rows += [("trick", self.trick), ("played", self.played), ("scores", self.scores)]
        return "\n".join(f"{name} {words(numbers)}".strip() for name, numbers in rows)

    def picture(self, shown: list[int]) -> str:
        """The same as a picture. A card that is not shown has no number anywhere in it."""
        rows = [(f"Seat {seat}: {self.scores[seat]} won", self.hands[seat], seat in shown) for seat in SEATS]
        parts = ['<rect width="330" height="250" rx="8" fill="darkgreen"/>']
        for row, (label, cards, is_shown) in enumerate([*rows, ("This trick", self.trick, True)]):
            y = 10 + 60 * row
            parts.append(f'<text x="60" y="{y + 30}" fill="white">{label}</text>')
            for place, card in enumerate(cards):
                x, colour = 120 + 40 * place, "white" if is_shown else "firebrick"
                parts.append(f'<rect x="{x}" y="{y}" width="34" height="50" rx="4" fill="{colour}"/>')
                if is_shown:
                    parts.append(f'<text x="{x + 17}" y="{y + 30}">{card}</text>')
        style = 'viewBox="0 0 330 250" font-family="sans-serif" font-size="14" text-anchor="middle"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {style}>{"".join(parts)}</svg>'

    def answer(self) -> Answer:
        while self.seat in self.out and self.hands[self.seat]:
            self.play(self.stand_in())
        answer: Answer = {
            "view": self.view(list(SEATS)),
            "views": [self.view([seat]) for seat in SEATS],
            "svg": self.picture(list(SEATS)),
            "svgs": [self.picture([seat]) for seat in SEATS],
        }
        if not self.hands[self.seat]:
            return answer | {"scores": self.scores}
        return answer | {"turn": self.seat, "legal": [str(card) for card in self.hands[self.seat]]}

    def hear(self, move: str) -> Answer:
        # A move can be any text, so it is checked before it is used.
        if move not in map(str, self.hands[self.seat]):
            return {"illegal": "expected a card of your hand"}
        self.play(int(move))
        return self.answer()


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            answer = HELLO
        elif message["type"] == "start":
            # All games of a set have the same `pair_seed`, so every entrant gets to play each of the hands.
            game = Game(message["pair_seed"])
            answer = game.answer()
        elif message["type"] == "forfeit":
            game.out.add(message["seat"])
            answer = game.answer()
        else:
            answer = game.hear(message["move"])
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
