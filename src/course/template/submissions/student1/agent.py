"""A sample submission that is a function. It tops three in a column, or else plays near the middle."""

from __future__ import annotations

import random


def move(view: str, legal: list[str], seconds: float) -> str:
    rows = [line.split() for line in view.splitlines()[:-1]]
    for column in legal:
        discs = "".join(row[int(column) - 1] for row in rows).lstrip(".")
        if discs.startswith(("XXX", "OOO")):
            return column
    return min(legal, key=lambda column: abs(int(column) - 4) + 2 * random.random())
