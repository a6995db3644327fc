#!/usr/bin/env python3
"""A starter agent for Kriegspiel Hex. Copy it, give it a name, and make `choose` cleverer."""

import random
import sys

NAME = "python-starter"


class Agent:
    """Knows its own stones and the ones that it ran into."""

    def __init__(self) -> None:
        self.size = 11
        self.seconds = 10.0
        self.colour = "black"  # Black joins top to bottom, White left to right.
        self.mine: set[str] = set()
        self.theirs: set[str] = set()
        self.tried = ""

    def choose(self) -> str:
        """Picks a cell such as "c3" that is not known to be taken."""
        letters = "abcdefghijklmnopqrstuvwxyz"[: self.size]
        cells = {f"{letter}{row + 1}" for letter in letters for row in range(self.size)}
        return random.choice(sorted(cells - self.mine - self.theirs))

    def answer(self, command: str, argument: str) -> str:
        """Obeys one command and returns the reply."""
        if command == "name":
            return f"= {NAME}"
        if command == "boardsize":
            self.size = int(argument)
        elif command == "set_time":
            self.seconds = float(argument)
        elif command == "clear_board":
            self.mine, self.theirs = set(), set()
        elif command == "genmove":
            self.colour = argument
            self.tried = self.choose()
            return f"= {self.tried}"
        elif command == "occupied":
            self.theirs.add(self.tried)
            self.tried = self.choose()
            return f"= {self.tried}"
        elif command == "valid":
            self.mine.add(self.tried)
        else:
            return "? unknown command"
        return "= "


def main() -> None:
    agent = Agent()
    for line in sys.stdin:
        command, _, argument = line.strip().partition(" ")
        # Without the flush, the reply would sit in a buffer until the time ran out.
        print(agent.answer(command, argument), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
