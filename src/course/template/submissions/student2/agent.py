"""A sample submission that is a class. It keeps to one column until that is full."""

from __future__ import annotations

import random


class Agent:
    """Each game gets a new instance."""

    def __init__(self) -> None:
        self.column = ""

    def move(self, view: str, legal: list[str], seconds: float) -> str:
        if self.column not in legal:
            self.column = random.choice(legal)
        return self.column
