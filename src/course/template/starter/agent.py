"""Your agent for Connect Four. Make `move` cleverer, and hand in this file.

To try it: matchhall check course.toml starter/agent.py
"""

from __future__ import annotations

import random


def move(view: str, legal: list[str], seconds: float, seat: int) -> str:
    """Returns one of the `legal` columns, such as "4", within so many `seconds`.

    Seat 0 plays X, and seat 1 plays O. What you print goes to your log. The `view` looks like this:

        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . O . . .
        . . X X . . .
        1 2 3 4 5 6 7
    """
    return random.choice(legal)
