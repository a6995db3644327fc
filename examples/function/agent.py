"""A starter agent for any custom game, or any game of OpenSpiel. harness.py runs it. Make `move` cleverer."""

from __future__ import annotations

import random


def move(view: str, legal: list[str], seconds: float) -> str:
    """Returns one of the `legal` moves within so many `seconds`. `view` is the game as you see it.

    Add a last parameter `seat` to learn your seat, which counts from 0. What you print goes to your log.
    """
    return random.choice(legal)
