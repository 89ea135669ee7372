"""Which dots of a drawing can have been there at the start.

Tie every spare line end to one extra vertex, the root, so that each dot has three edges. A set of dots
can be the starting dots exactly when no two are neighbours and removing them leaves a tree: each
other dot then has one edge towards the root, and its other two are the move that made it. Finding
such a set is matroid parity on the cycle space, solved here in cubic time by Lovász's skew matrix.
Backtracking over move orders would take exponential time on drawings that have none.
"""

import random
from collections import defaultdict
from collections.abc import Sequence

from sprouts_scan.rules.groups import Groups
from sprouts_scan.rules.position import MAX_DEGREE

_PRIME = 2**127 - 1
"""An answer is missed only if fixed pseudo-random weights hit a root: odds below dots**2 / _PRIME."""

_ROOT = -1

_Flow = dict[int, int]
"""How much of each basis cycle runs along an edge."""
_Matrix = list[list[int]]


def find_starting_dots(dot_count: int, edges: Sequence[tuple[int, int]]) -> set[int] | None:
    """A possible set of starting dots, low numbers preferred. Needs degrees of at most 3 and no self-loop."""
    groups = Groups(dot_count)
    for a, b in edges:
        groups.join(a, b)
    pieces = defaultdict(list)
    for a, b in edges:
        pieces[groups.leader(a)].append((a, b))
    starting = set(range(dot_count))
    for piece in pieces.values():
        born = _born_dots(piece)
        if born is None:
            return None
        starting -= born
    return starting


def _born_dots(edges: list[tuple[int, int]]) -> set[int] | None:
    ends = [dot for edge in edges for dot in edge]
    dots = sorted(set(ends))
    ties = [(dot, _ROOT) for dot in dots for _ in range(MAX_DEGREE - ends.count(dot))]
    if len(edges) % 2 or not ties:
        return None
    flows = _flows_at_dots(edges + ties)
    size = len(edges) + len(ties) - len(dots)
    source = random.Random(0)
    weights = {dot: source.randrange(1, _PRIME) for dot in dots}
    matrix = [[0] * size for _ in range(size)]
    for dot, (first, second) in flows.items():
        for row, x in first.items():
            for column, y in second.items():
                matrix[row][column] += weights[dot] * x * y
                matrix[column][row] -= weights[dot] * x * y
    inverse = _invert(matrix)
    if inverse is None:
        return None

    # Drop each dot whose term the matrix can lose and stay invertible; the starting dots remain.
    born = set()
    for dot in reversed(dots):
        u, w = ([sum(row[i] * x for i, x in flow.items()) for row in inverse] for flow in flows[dot])
        pivot = (1 + weights[dot] * sum(w[i] * x for i, x in flows[dot][0].items())) % _PRIME
        if pivot:
            born.add(dot)
            scale = weights[dot] * pow(pivot, -1, _PRIME)
            u = [value * scale % _PRIME for value in u]
            inverse = [
                [(value - ui * wj + wi * uj) % _PRIME for value, uj, wj in zip(row, u, w, strict=True)]
                for row, ui, wi in zip(inverse, u, w, strict=True)
            ]
    return born


def _flows_at_dots(edges: list[tuple[int, int]]) -> dict[int, tuple[_Flow, _Flow]]:
    """Per dot, the flows on two of its three edges, over the fundamental cycles of a spanning tree."""
    touching = defaultdict(list)
    for index, (a, b) in enumerate(edges):
        touching[a].append((index, b))
        touching[b].append((index, a))
    way_home: dict[int, list[int]] = {_ROOT: []}
    queue = [_ROOT]
    for dot in queue:
        for index, neighbour in touching[dot]:
            if neighbour not in way_home:
                way_home[neighbour] = [index, *way_home[dot]]
                queue.append(neighbour)
    tree = {way[0] for way in way_home.values() if way}
    flows: list[_Flow] = [{} for _ in edges]
    for cycle, index in enumerate(index for index in range(len(edges)) if index not in tree):
        up, down = (set(way_home[dot]) for dot in edges[index])
        flows[index][cycle] = 1
        for step in up ^ down:
            flows[step][cycle] = 1 if step in up else -1
    return {dot: (flows[touching[dot][0][0]], flows[touching[dot][1][0]]) for dot in queue[1:]}


def _invert(matrix: _Matrix) -> _Matrix | None:
    size = len(matrix)
    rows = [[x % _PRIME for x in row] + [int(i == j) for j in range(size)] for i, row in enumerate(matrix)]
    for column in range(size):
        found = next((i for i in range(column, size) if rows[i][column]), None)
        if found is None:
            return None
        rows[column], rows[found] = rows[found], rows[column]
        scale = pow(rows[column][column], -1, _PRIME)
        pivot_row = rows[column] = [x * scale % _PRIME for x in rows[column]]
        for i, row in enumerate(rows):
            if i != column and (factor := row[column]):
                rows[i] = [(x - factor * y) % _PRIME for x, y in zip(row, pivot_row, strict=True)]
    return [row[size:] for row in rows]
