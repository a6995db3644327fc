#!/usr/bin/env python3
"""A starter chess engine that speaks UCI. Copy it with chess_rules.py, and make `choose` cleverer."""

import random
import sys

from chess_rules import Position

NAME = "uci-starter"


def choose(position: Position) -> str:
    """Takes the most valuable piece that it can."""
    moves = position.legal_moves()
    random.shuffle(moves)
    return max(moves, key=position.capture_value, default="0000")


def read_position(words: list[str]) -> Position:
    """Reads `startpos` or `fen FIELDS`, and then perhaps `moves e2e4 e7e5`."""
    end = words.index("moves") if "moves" in words else len(words)
    position = Position.from_fen(" ".join(words[1:end])) if words[0] == "fen" else Position.start()
    for move in words[end + 1 :]:
        position = position.after(move)
    return position


def main() -> None:
    position = Position.start()
    for line in sys.stdin:
        command, *words = line.split() or [""]
        # Without the flush, a reply would sit in a buffer until the time ran out.
        if command == "uci":
            print(f"id name {NAME}\nuciok", flush=True)
        elif command == "isready":
            print("readyok", flush=True)
        elif command == "position":
            position = read_position(words)
        elif command == "go":  # The words give the time: `movetime 1000`, or `wtime 60000 btime 58000`.
            print(f"bestmove {choose(position)}", flush=True)
        elif command == "quit":
            break


if __name__ == "__main__":
    main()
