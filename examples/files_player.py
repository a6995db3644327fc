#!/usr/bin/env python3
"""A starter chess program that talks through plays.txt. Copy it with chess_rules.py.

Enter it as `files:examples/files_player.py`, or with `--dialect files`.
"""

import ast
import random
import time
from pathlib import Path

from chess_rules import Position

PLAYS = Path("../plays.txt")
BOARD = Path("../boardInformation.txt")
MOVES = Path("../totalMovesInformation.txt")
# The files name the pieces in French, and write Black in capitals.
FROM_FRENCH = str.maketrans("rdtfcpRDTFCP", "KQRBNPkqrbnp")
PROMOTION_TO_FRENCH = str.maketrans("qrbn", "dtfc")


def choose(position: Position) -> str:
    """Takes the most valuable piece that it can."""
    moves = position.legal_moves()
    random.shuffle(moves)
    return max(moves, key=position.capture_value)


def read_position(side: str) -> Position:
    """The board, without the right to castle, and with what the last move means for en passant."""
    ranks: list[list[str]] = ast.literal_eval(BOARD.read_text())
    moves: list[str] = ast.literal_eval(MOVES.read_text())
    position = Position("".join("".join(rank) for rank in ranks).translate(FROM_FRENCH), side == "WHITE")
    return position.with_en_passant_after(moves[-1].lower()) if moves else position


def say(record: str) -> None:
    """A record follows a newline, and has none after it."""
    with PLAYS.open("a") as file:
        file.write(f"\n{record}")


def main() -> None:
    say("START")
    side = ""
    while True:
        kind, *words = PLAYS.read_text().split("\n")[-1].split() or [""]
        if kind == "[NEW]":
            side = words[0]
        elif kind == "[TURN]" and words[0] == side:
            move = choose(read_position(side))
            say(f"[PLAY] {side} {move[:4].upper()}{move[4:].translate(PROMOTION_TO_FRENCH)}")
        elif kind == "[END]":
            break
        time.sleep(0.002)


if __name__ == "__main__":
    main()
