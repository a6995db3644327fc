"""A starter team for the path game. Copy the folder, and make `step` and `target` cleverer."""

import heapq
import socket
import sys
from collections import defaultdict


class Game:
    """The graph with its costs, the player's position, and the connection to the hall."""

    def __init__(self) -> None:
        port = int(sys.argv[1]) if len(sys.argv) > 1 else 5000
        self.hall = socket.create_connection(("localhost", port))
        received = b""
        while b"#\n" not in received:
            received += self.hall.recv(1 << 16) or sys.exit("the hall closed the connection")
        lines = received.decode().partition("#")[0].splitlines()
        self.position, self.end = (int(line.split()[-1]) for line in lines[:2])
        self.walk: list[int] = []
        self.plan: list[int] = []
        self.costs: dict[int, dict[int, float]] = defaultdict(dict)
        for line in lines[3:]:
            a, b = map(int, line.split())
            self.set_cost(a, b, 1)

    def set_cost(self, a: int, b: int, cost: float) -> None:
        self.costs[a][b] = self.costs[b][a] = min(cost, 1e290)

    def receive(self) -> list[str]:
        """The words of the next message, or none once the game is over. Each read is one message."""
        words = self.hall.recv(1 << 16).decode().split()
        return [] if "$" in words else words

    def cheapest_path(self) -> list[int]:
        """The nodes from the player's position to the end, by Dijkstra's algorithm."""
        onward: dict[int, int] = {}
        queue = [(0.0, self.end, self.end)]
        while self.position not in onward:
            cost, node, towards = heapq.heappop(queue)
            if node not in onward:
                onward[node] = towards
                for other, price in self.costs[node].items():
                    heapq.heappush(queue, (cost + price, other, node))
        path = [self.position]
        while path[-1] != self.end:
            path.append(onward[path[-1]])
        return path


def step(game: Game) -> int:
    """The node that the player walks to. One that always replans can be kept walking for ever."""
    if len(game.walk) == len(set(game.walk)):
        game.plan = game.cheapest_path()
    return game.plan[game.plan.index(game.position) + 1]


def target(game: Game) -> tuple[int, int]:
    """The edge that the adversary doubles: the last of the cheapest path."""
    return game.cheapest_path()[-2], game.end


def play_player() -> None:
    game = Game()
    while True:
        game.position = step(game)
        game.walk.append(game.position)
        game.hall.sendall(f"{game.position}\n".encode())
        if not (news := game.receive()):
            return
        if news[0] != "-1":
            game.set_cost(int(news[0]), int(news[1]), float(news[2]))


def play_adversary() -> None:
    game = Game()
    while news := game.receive():
        game.position = int(news[0])
        a, b = target(game)
        game.set_cost(a, b, 2 * game.costs[a][b])
        game.hall.sendall(f"{a} {b}\n".encode())
