#!/usr/bin/env python3
"""An agent for the prisoner's dilemma that cooperates until the other defects, and never again."""

import sys


def choose(theirs: list[str]) -> str:
    """Chooses a move, given the other seat's moves so far."""
    return "defect" if "defect" in theirs else "cooperate"


def main() -> None:
    seat = 0
    view: list[str] = []
    for line in sys.stdin:
        word, _, rest = line.rstrip("\n").partition(" ")
        if word == "new":
            seat, view = int(rest), []
        elif word == "view":
            view.append(rest)
        elif word == "go":
            # The view's first line has the points, and each other line has the two moves of a round.
            print(choose([both.split()[1 - seat] for both in view[1:]]), flush=True)
            view = []


if __name__ == "__main__":
    main()
