#!/usr/bin/env python3
"""A referee for Connect Four. Copy it, and replace `Game` with your own; see docs/games/custom.md."""

import json
import sys

ROWS = 6
COLUMNS = "1234567"
DISCS = "XO"  # Seat 0 plays X, and seat 1 plays O.
EMPTY = "."

Answer = dict[str, object]


class Game:
    def __init__(self) -> None:
        self.discs: dict[tuple[int, int], str] = {}  # By column and row, from the bottom left.

    def view(self) -> str:
        rows = [
            [self.discs.get((column, row), EMPTY) for column in range(len(COLUMNS))]
            for row in reversed(range(ROWS))
        ]
        return "\n".join(" ".join(row) for row in [*rows, list(COLUMNS)])

    def legal(self) -> list[str]:
        return [name for column, name in enumerate(COLUMNS) if (column, ROWS - 1) not in self.discs]

    def turn(self, seat: int) -> Answer:
        return {"turn": seat, "view": self.view(), "legal": self.legal()}

    def is_in_four(self, column: int, row: int) -> bool:
        lines = (
            "".join(self.discs.get((column + n * right, row + n * up), EMPTY) for n in range(-3, 4))
            for right, up in [(1, 0), (0, 1), (1, 1), (1, -1)]
        )
        return any(4 * self.discs[column, row] in line for line in lines)

    def play(self, seat: int, move: str) -> Answer:
        # A move can be any text, so it is checked before it is used.
        if move not in self.legal():
            return {"illegal": "expected the number of a column that is not full"}
        column = COLUMNS.index(move)
        row = next(row for row in range(ROWS) if (column, row) not in self.discs)
        self.discs[column, row] = DISCS[seat]
        if self.is_in_four(column, row):
            return {"winner": seat, "why": "connected four", "view": self.view()}
        if not self.legal():
            return {"winner": None, "why": "with a full board", "view": self.view()}
        return self.turn(1 - seat)


def main() -> None:
    game = Game()
    for line in sys.stdin:
        message = json.loads(line)
        answer: Answer
        if message["type"] == "hello":
            answer = {"title": "Connect Four", "hidden": False, "board": "board.js"}
        elif message["type"] == "start":
            # A game of chance would take all of it from random.Random(message["seed"]).
            game = Game()
            answer = game.turn(0)
        else:
            answer = game.play(message["seat"], message["move"])
        # Without the flush, the answer would sit in a buffer until the time ran out.
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
