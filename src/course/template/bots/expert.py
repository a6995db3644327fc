"""A staff bot for Connect Four. It wins if it can, blocks if it must, and sets up no win for the other."""

from __future__ import annotations

import random


def is_four(discs: dict[tuple[int, int], str], x: int, y: int, disc: str) -> bool:
    """Whether `disc` would connect four in the cell at `x` and `y`."""
    lines = (
        "".join(discs.get((x + n * right, y + n * down), ".") if n else disc for n in range(-3, 4))
        for right, down in [(1, 0), (0, 1), (1, 1), (1, -1)]
    )
    return (x, y) in discs and any(4 * disc in line for line in lines)


def move(view: str, legal: list[str], seconds: float, seat: int) -> str:
    rows = [line.split() for line in view.splitlines()[:-1]]
    discs = {(x, y): disc for y, row in enumerate(rows) for x, disc in enumerate(row)}
    mine, theirs = "XO"[seat], "OX"[seat]

    def merit(column: str) -> tuple[bool, bool, bool, float]:
        x = int(column) - 1
        y = max(y for y, row in enumerate(rows) if row[x] == ".")
        is_safe = not is_four(discs, x, y - 1, theirs)
        return (
            is_four(discs, x, y, mine),
            is_four(discs, x, y, theirs),
            is_safe,
            3 * random.random() - abs(x - 3),
        )

    return max(legal, key=merit)
