#!/usr/bin/env python3
"""A referee for the iterated prisoner's dilemma. Both seats move at once, and points rank the entrants."""

import json
import sys

ROUNDS = 20
MOVES = ["cooperate", "defect"]
POINTS = {  # For my move and the other's.
    ("cooperate", "cooperate"): 3,
    ("cooperate", "defect"): 0,
    ("defect", "cooperate"): 5,
    ("defect", "defect"): 1,
}

Answer = dict[str, object]


class Game:
    def __init__(self) -> None:
        self.rounds: list[tuple[str, str]] = []
        self.out: set[int] = set()

    def stand_in(self, seat: int) -> str:
        """A seat that is out repeats the other's last move, so the other cannot milk it for points."""
        return self.rounds[-1][1 - seat] if self.rounds else "cooperate"

    def play(self, moves: list[str | None]) -> None:
        self.rounds.append((moves[0] or self.stand_in(0), moves[1] or self.stand_in(1)))

    def answer(self) -> Answer:
        scores = [sum(POINTS[both[seat], both[1 - seat]] for both in self.rounds) for seat in (0, 1)]
        # After the first line, each line is a round: the move of seat 0, and then that of seat 1.
        heading = f"{len(self.rounds)} of {ROUNDS} rounds played, points {scores[0]} {scores[1]}"
        view = "\n".join([heading, *(" ".join(both) for both in self.rounds)])
        seats = [seat for seat in (0, 1) if seat not in self.out]
        if len(self.rounds) == ROUNDS or not seats:
            return {"scores": scores, "view": view}
        return {"turn": seats, "legal": [MOVES if seat in seats else [] for seat in (0, 1)], "view": view}


def main() -> None:
    game = Game()
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            game = Game()
        elif message["type"] == "moves":
            game.play(message["moves"])
        elif message["type"] == "forfeit":
            game.out.add(message["seat"])
        hello = {"title": "Prisoner's dilemma", "hidden": False, "seats": 2, "ranking": "score", "worst": 0}
        print(json.dumps(hello if message["type"] == "hello" else game.answer()), flush=True)


if __name__ == "__main__":
    main()
