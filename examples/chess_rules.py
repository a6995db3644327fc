"""Enough of the rules of chess for the starters: every legal move, in the form e2e4 or e7e8q.

Squares are numbered from a8 = 0 to h1 = 63. White is in capitals, and `.` is an empty square.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

SQUARES = [file + rank for rank in "87654321" for file in "abcdefgh"]
STRAIGHT = [(0, 1), (0, -1), (1, 0), (-1, 0)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
JUMPS = [(x, y) for x in (-2, -1, 1, 2) for y in (-2, -1, 1, 2) if abs(x) != abs(y)]
STEPS = {"n": JUMPS, "b": DIAGONAL, "r": STRAIGHT, "q": STRAIGHT + DIAGONAL, "k": STRAIGHT + DIAGONAL}
VALUES = {".": 0, "p": 1, "n": 3, "b": 3, "r": 5, "q": 9}
# For each right to castle: the king's square, where it goes, and the rook's square.
CASTLING = {"K": (60, 62, 63), "Q": (60, 58, 56), "k": (4, 6, 7), "q": (4, 2, 0)}


@dataclass(frozen=True)
class Position:
    board: str
    white_to_move: bool
    castling: str = ""
    en_passant: int | None = None

    @staticmethod
    def start() -> Position:
        return Position.from_fen("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -")

    @staticmethod
    def from_fen(fen: str) -> Position:
        ranks, side, castling, passed = fen.split()[:4]
        board = "".join("." * int(c) if c.isdigit() else c for c in ranks if c != "/")
        return Position(
            board, side == "w", castling.strip("-"), None if passed == "-" else SQUARES.index(passed)
        )

    def capture_value(self, move: str) -> int:
        return VALUES[self.board[SQUARES.index(move[2:4])].lower()]

    def after(self, move: str) -> Position:
        start, end = SQUARES.index(move[:2]), SQUARES.index(move[2:4])
        board, piece = list(self.board), self.board[start]
        promoted = move[4:].upper() if self.white_to_move else move[4:]
        board[start], board[end] = ".", promoted or piece
        if piece in "Pp" and end == self.en_passant:
            board[start // 8 * 8 + end % 8] = "."
        for king, goal, rook in CASTLING.values():
            if piece in "Kk" and (start, end) == (king, goal):
                board[(king + goal) // 2], board[rook] = board[rook], "."
        rights = "".join(right for right in self.castling if not {start, end} & set(CASTLING[right][::2]))
        return Position("".join(board), not self.white_to_move, rights).with_en_passant_after(move)

    def with_en_passant_after(self, move: str) -> Position:
        """The position, knowing that `move` led to it."""
        start, end = SQUARES.index(move[:2]), SQUARES.index(move[2:4])
        is_double_step = self.board[end] in "Pp" and abs(start - end) == 16
        return replace(self, en_passant=(start + end) // 2 if is_double_step else None)

    def legal_moves(self) -> list[str]:
        king, moves = "K" if self.white_to_move else "k", []
        for start, end in [*self._steps(), *self._castlings()]:
            move = SQUARES[start] + SQUARES[end]
            later = self.after(move)
            if not later._is_attacked(later.board.index(king), later.white_to_move):
                promotes = self.board[start] in "Pp" and end // 8 in (0, 7)
                moves += [move + piece for piece in "qrbn"] if promotes else [move]
        return moves

    def _reach(self, start: int, piece: str) -> Iterator[int]:
        """The squares that `piece` attacks from `start`."""
        ahead = -1 if piece.isupper() else 1
        for right, down in STEPS.get(piece.lower(), [(-1, ahead), (1, ahead)]):
            x, y = start % 8 + right, start // 8 + down
            while 0 <= x < 8 and 0 <= y < 8:
                yield y * 8 + x
                if piece.lower() in "pnk" or self.board[y * 8 + x] != ".":
                    break
                x, y = x + right, y + down

    def _is_attacked(self, square: int, by_white: bool) -> bool:
        """A piece attacks a square if its like, standing there, would attack it."""
        attackers = "PNBRQK" if by_white else "pnbrqk"
        return any(self.board[end] == a for a in attackers for end in self._reach(square, a.swapcase()))

    def _steps(self) -> Iterator[tuple[int, int]]:
        own = "PNBRQK" if self.white_to_move else "pnbrqk"
        for start, piece in enumerate(self.board):
            if piece not in own:
                continue
            for end in self._reach(start, piece):
                has_victim = self.board[end] != "." or end == self.en_passant
                if self.board[end] not in own and (has_victim or piece not in "Pp"):
                    yield start, end
            ahead = -8 if self.white_to_move else 8
            if piece in "Pp" and self.board[start + ahead] == ".":
                yield start, start + ahead
                if start // 8 == (6 if self.white_to_move else 1) and self.board[start + 2 * ahead] == ".":
                    yield start, start + 2 * ahead

    def _castlings(self) -> Iterator[tuple[int, int]]:
        for right in self.castling:
            king, goal, rook = CASTLING[right]
            is_clear = set(self.board[min(king, rook) + 1 : max(king, rook)]) == {"."}
            crossed = (king, (king + goal) // 2)
            if right.isupper() == self.white_to_move and is_clear:
                if not any(self._is_attacked(square, not self.white_to_move) for square in crossed):
                    yield king, goal
