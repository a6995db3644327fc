"""An agent for Kriegspiel Hex that asks OpenSpiel's information-set MCTS for each try.

Its arguments are the library built from ismcts.cc, the constant for UCT, and a file to which it adds each
move's number of simulations.
"""

import ctypes
import random
import sys
import time
from typing import TextIO

# A search gets this share of the move's remaining time, since its try may hit a stone.
SHARE = 0.75
# The bot fails if it has had no time for a simulation.
LEAST_SECONDS = 0.005


class Agent:
    def __init__(self, library: str, exploration: float, log: TextIO) -> None:
        self.library = ctypes.CDLL(library)
        self.exploration = exploration
        self.log = log
        self.size = 0
        self.seconds = 0.0
        self.seat = 0
        self.deadline = 0.0
        self.tried = 0
        self.simulations = ctypes.c_int(0)
        # Each try of this game adds its cell, and then 1 if that was free or 0 if it was taken.
        self.tries: list[int] = []

    def search(self) -> str:
        seconds = max(SHARE * (self.deadline - time.monotonic()), LEAST_SECONDS)
        self.tried = self.library.search(
            self.size,
            self.seat,
            (ctypes.c_int * len(self.tries))(*self.tries),
            len(self.tries) // 2,
            ctypes.c_double(seconds),
            ctypes.c_double(self.exploration),
            random.getrandbits(30),
            ctypes.byref(self.simulations),
        )
        row, column = divmod(self.tried, self.size)
        return f"{chr(ord('a') + column)}{row + 1}"

    def answer(self, command: str) -> str:
        match command.split():
            case ["name"]:
                return "ismcts"
            case ["boardsize", size]:
                self.size = int(size)
            case ["set_time", seconds]:
                self.seconds = float(seconds)
            case ["clear_board"]:
                self.tries = []
            case ["genmove", colour]:
                self.seat = ["black", "white"].index(colour)
                self.deadline = time.monotonic() + self.seconds
                self.simulations.value = 0
                return self.search()
            case ["occupied"]:
                self.tries += [self.tried, 0]
                return self.search()
            case ["valid"]:
                self.tries += [self.tried, 1]
                print(self.simulations.value, file=self.log, flush=True)
        return ""


def main() -> None:
    library, exploration, log_path = sys.argv[1:]
    with open(log_path, "a") as log:
        agent = Agent(library, float(exploration), log)
        for line in sys.stdin:
            print(f"= {agent.answer(line)}\n", flush=True)


if __name__ == "__main__":
    main()
