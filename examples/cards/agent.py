#!/usr/bin/env python3
"""A starter agent for the card game. Copy it, and make `choose` cleverer."""

import sys


def choose(hand: list[int], trick: list[int]) -> int:
    """Beats the cards of this trick as cheaply as it can, and otherwise gives up its lowest card."""
    higher = [card for card in hand if card > max(trick, default=0)]
    return min(higher or hand)


def main() -> None:
    view: dict[str, list[int]] = {}
    for line in sys.stdin:
        word, _, rest = line.rstrip("\n").partition(" ")
        if word == "view":
            # Each line of the view is a name and its numbers: hand, trick, played or scores.
            name, *numbers = rest.split()
            view[name] = [int(number) for number in numbers]
        elif word == "go":
            print(choose(view["hand"], view["trick"]), flush=True)


if __name__ == "__main__":
    main()
