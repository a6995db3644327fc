#!/usr/bin/env python3
"""A starter for the crossword game. Copy it, and make `choose` cleverer.

Usage: crossword_agent.py [WORD_LIST]

Give it the event's list, with a word on each line. Without one it knows only a few short words.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

FEW_WORDS = """AD AH AM AN AS AT AW AX BE BY DO EH EX GO HE HI IF IN IS IT ME MY NO OF OH ON OR OX SO TO UP
US WE AIR AND ARE EAR EAT END FUN GET HAT ICE JAR KIT LED LIE MAP NET OIL ONE RED RUN SEA TEA TIE VAN ZOO"""
TEXT = Path(sys.argv[1]).read_text(encoding="utf-8-sig") if len(sys.argv) > 1 else FEW_WORDS
WORDS = set(TEXT.upper().split())
ANAGRAMS: dict[str, list[str]] = defaultdict(list)
for known in sorted(WORDS):
    ANAGRAMS["".join(sorted(known))].append(known)


def fits(board: list[str], row: int, column: int, letter: str) -> bool:
    """Whether a letter on an empty square makes a word downwards, or touches nothing that way."""
    line = "".join(squares[column] for squares in board)
    word = line[:row].split(".")[-1] + letter + line[row + 1 :].split(".")[0]
    return len(word) == 1 or word in WORDS


def words_across(board: list[str], rack: str) -> Iterator[tuple[int, int, str]]:
    """Each play across that runs through a tile, or opens the game, as its row, column and word."""
    parts = [{"".join(part) for part in combinations(rack, size)} for size in range(len(rack) + 1)]
    is_opening = not "".join(board).strip(".")
    for row, line in enumerate(board):
        for start, end in combinations(range(len(line) + 1), 2):
            squares, ends = line[start:end], line[:start][-1:] + line[end:][:1]
            old = squares.replace(".", "")
            is_placed = row == start == len(board) // 2 if is_opening else bool(old)
            if not is_placed or ends.strip(".") or not 0 < squares.count(".") <= len(rack):
                continue
            for part in sorted(parts[squares.count(".")]):
                for word in ANAGRAMS.get("".join(sorted(part + old)), []):
                    if all(
                        fits(board, row, column, letter) if square == "." else square == letter
                        for column, (square, letter) in enumerate(zip(squares, word, strict=True), start)
                    ):
                        yield row, start, word


def choose(board: list[str], rack: str) -> str:
    """Plays the longest word that it can find. It never uses a blank."""
    turned = ["".join(column) for column in zip(*board, strict=True)]
    moves = [f"{row + 1}{chr(97 + column)}.{word}" for row, column, word in words_across(board, rack)]
    moves += [f"{chr(97 + column)}{row + 1}.{word}" for column, row, word in words_across(turned, rack)]
    in_bag = 100 - 14 - len("".join(board).replace(".", ""))
    return max(
        moves, key=lambda move: len(move.split(".")[1]), default=f"ex.{rack}" if in_bag >= 7 else "pass"
    )


def main() -> None:
    board, rack = ["."], ""
    for line in sys.stdin:
        command, *fields = line.split() or [""]
        if command == "cgp":  # The board, RACK/ with ? for a blank, the scores, and the scoreless turns.
            board = re.sub(r"\d+", lambda gap: "." * int(gap[0]), fields[0]).upper().split("/")
            rack = fields[1].split("/")[0]
        elif command == "generate":
            # Without the flush, the reply would sit in a buffer until the time ran out.
            print(f"bestmove {choose(board, rack)}", flush=True)
        elif command == "quit":
            break


if __name__ == "__main__":
    main()
