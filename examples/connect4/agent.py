#!/usr/bin/env python3
"""A starter agent for Connect Four. Copy it, and make `choose` cleverer."""

import random
import sys

Board = list[list[str]]  # Rows from the top, of "X", "O" and ".".


def wins(board: Board, move: str, disc: str) -> bool:
    """Whether `disc` would connect four in the column `move`."""
    cells = {(x, y): cell for y, row in enumerate(board) for x, cell in enumerate(row)}
    x = int(move) - 1
    y = max(y for y, row in enumerate(board) if row[x] == ".")
    cells[x, y] = disc
    return any(
        4 * disc in "".join(cells.get((x + n * dx, y + n * dy), ".") for n in range(-3, 4))
        for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]
    )


def choose(board: Board, legal: list[str], seat: int) -> str:
    """Wins if it can, blocks if it must, and otherwise plays anywhere."""
    for disc in "XO"[seat], "OX"[seat]:
        for move in legal:
            if wins(board, move, disc):
                return move
    return random.choice(legal)


def main() -> None:
    seat = 0
    view: Board = []
    legal: list[str] = []
    for line in sys.stdin:
        word, _, rest = line.rstrip("\n").partition(" ")
        if word == "new":
            seat, view, legal = int(rest), [], []
        elif word == "view":
            view.append(rest.split())
        elif word == "legal":
            legal.append(rest)
        elif word == "go":
            # The view's last line numbers the columns. Without the flush, the move would not be sent.
            print(choose(view[:-1], legal, seat), flush=True)
            view, legal = [], []


if __name__ == "__main__":
    main()
