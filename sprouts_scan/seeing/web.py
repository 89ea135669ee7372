"""The graph that a reading edits: pieces of line between dots, junctions and free ends."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

import cv2
import numpy as np

from sprouts_scan.polyline import Place, Points, Vector, length, unit
from sprouts_scan.rules.sketch import Meeting
from sprouts_scan.seeing.dots import Spot


@dataclass(eq=False)
class Piece:
    """`strength` is the mean of the line map along it. `meetings` number the contacts that it runs through."""

    nodes: tuple[int, int]
    path: Points
    strength: float = 1.0
    confidence: float = 1.0
    meetings: frozenset[int] = frozenset()

    @cached_property
    def length(self) -> float:
        return length(self.path)

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom, give or take a pixel."""
        left, top, width, height = cv2.boundingRect(self.path.astype(np.float32))
        return left, top, left + width, top + height

    def may_come_within(self, reach_px: float, place: Place) -> bool:
        left, top, right, bottom = self.bounds
        return left - reach_px < place[0] < right + reach_px and top - reach_px < place[1] < bottom + reach_px


class Arm(NamedTuple):
    """A piece as seen from one of its ends."""

    piece: Piece
    side: int

    @property
    def node(self) -> int:
        return self.piece.nodes[self.side]

    @property
    def far_node(self) -> int:
        return self.piece.nodes[1 - self.side]

    @property
    def path(self) -> Points:
        return self.piece.path[::-1] if self.side else self.piece.path

    def direction(self, first: int = 0, last: int = 10) -> Vector:
        """Away from the node, between these points of the path (about a pixel apart)."""
        path = self.path
        last = min(last, len(path) - 1)
        return unit(path[last] - path[min(first, last // 2)])


class Web:
    """Nodes are numbers. Those in `dots` are dots; the rest are free ends or junctions, by their degree."""

    def __init__(self, dot_width_px: float) -> None:
        self.dot_width_px = dot_width_px
        self.dots: dict[int, Spot] = {}
        self.dot_confidences: dict[int, float] = {}
        self.meetings: list[tuple[Meeting, Vector]] = []
        self.curls: list[Spot] = []
        self.arms: dict[int, list[Arm]] = defaultdict(list)
        self.pieces: dict[Piece, None] = {}
        # Skeleton nodes are pixel numbers, which are positive.
        self._new_nodes = count(-1, -1)

    def new_node(self) -> int:
        return next(self._new_nodes)

    def add(self, piece: Piece) -> Piece:
        self.pieces[piece] = None
        for side, node in enumerate(piece.nodes):
            self.arms[node].append(Arm(piece, side))
        return piece

    def remove(self, piece: Piece) -> None:
        del self.pieces[piece]
        for node in set(piece.nodes):
            self.arms[node] = [arm for arm in self.arms[node] if arm.piece is not piece]

    def degree(self, node: int) -> int:
        return len(self.arms[node])

    def is_free(self, node: int) -> bool:
        return node not in self.dots and self.degree(node) == 1

    def is_junction(self, node: int) -> bool:
        return node not in self.dots and self.degree(node) > 2

    def junctions(self) -> Iterator[int]:
        """Safe to use while the web changes."""
        return (node for node in list(self.arms) if self.is_junction(node))

    def links(self) -> list[Piece]:
        """The pieces that run from one junction to another."""
        return [p for p in self.pieces if p.nodes[0] != p.nodes[1] and all(map(self.is_junction, p.nodes))]

    def place(self, node: int) -> Vector:
        return self.arms[node][0].path[0]

    def rehang(self, arm: Arm, node: int, lead: Points | None = None, confidence: float = 1.0) -> Arm:
        """Move an arm to another node, with `lead` as the start of its path. The piece is replaced."""
        old = arm.piece
        self.remove(old)
        path = arm.path if lead is None else np.concatenate([lead, arm.path])
        nodes = (node, arm.far_node)
        return Arm(
            self.add(Piece(nodes, path, old.strength, min(old.confidence, confidence), old.meetings)), 0
        )

    def split(self, piece: Piece, at: int) -> int:
        """The node at this point of a piece's path, made by cutting the piece if need be."""
        if at in (0, len(piece.path) - 1):
            return piece.nodes[at > 0]
        node = self.new_node()
        self.remove(piece)
        self.add(replace(piece, nodes=(piece.nodes[0], node), path=piece.path[: at + 1]))
        self.add(replace(piece, nodes=(node, piece.nodes[1]), path=piece.path[at:]))
        return node

    def dissolve(self, node: int) -> None:
        """Make one piece of the two that meet at a node that is no dot."""
        if node in self.dots or self.degree(node) != 2:
            return
        first, second = self.arms[node]
        a, b = first.piece, second.piece
        if a is b:
            return
        self.remove(a)
        self.remove(b)
        strength = (a.strength * len(a.path) + b.strength * len(b.path)) / (len(a.path) + len(b.path))
        path = np.concatenate([first.path[::-1], second.path[1:]])
        nodes = (first.far_node, second.far_node)
        self.add(Piece(nodes, path, strength, min(a.confidence, b.confidence), a.meetings | b.meetings))

    def dissolve_all(self) -> None:
        for node in list(self.arms):
            self.dissolve(node)

    def meet(self, kind: Meeting, place: Vector, arms: list[Arm]) -> None:
        self.meetings.append((kind, place))
        for arm in arms:
            arm.piece.meetings |= {len(self.meetings) - 1}
