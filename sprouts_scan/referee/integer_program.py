"""An integer program whose solutions are wanted one after another, cheapest first.

A general solver would start afresh for each. Here one branch-and-bound tree serves them all, and each of its
linear programs starts from the last one's basis. After a solution, the rest of its branch is split by Lawler's method.
"""

import heapq
from collections.abc import Iterator
from itertools import count

import highspy
import numpy as np
from numpy.typing import NDArray

# These bound the time: so many linear programs, or fewer if they have more variables in all than the second.
MAX_LINEAR_PROGRAMS = 700
MAX_VARIABLES_SOLVED = 500_000
TOLERANCE = 1e-5

Terms = dict[int, float]
"""A weight for each of some variables."""
Bounds = NDArray[np.float64]
"""A row of lower bounds and one of upper bounds."""


class IntegerProgram:
    def __init__(self) -> None:
        self.costs: list[float] = []
        self.limits: list[int] = []
        self.whole: list[bool] = []
        self.rows: list[tuple[Terms, float, float]] = []

    def variable(self, cost: float, limit: int = 1, *, whole: bool = True) -> int:
        """The number of a new variable that runs from 0 to `limit`, by default in whole numbers."""
        self.whole.append(whole)
        self.costs.append(cost)
        self.limits.append(limit)
        return len(self.costs) - 1

    def require(self, terms: Terms, least: float = -np.inf, most: float = np.inf) -> None:
        self.rows.append((terms, least, most))


class Solutions:
    """Any two differ in one of the `telling` variables. `complete` turns false if the search gives up.

    It branches on the variables in `first` before the others. With `haste`, each level down the tree counts as that much cheaper, so the
    first solution comes quickly and may not be the best. `effort` is its share of the usual time.
    """

    def __init__(
        self,
        program: IntegerProgram,
        telling: list[int],
        first: list[int],
        haste: float = 0.0,
        effort: float = 1.0,
    ) -> None:
        self.telling, self.haste, self.complete = telling, haste, True
        self.columns = np.arange(len(program.costs), dtype=np.int32)
        self.allowed = effort * min(MAX_LINEAR_PROGRAMS, MAX_VARIABLES_SOLVED / max(1, len(self.columns)))
        self.urgency = np.array(program.whole, float)
        self.urgency[telling], self.urgency[first] = 2, 100
        self.limits = np.array(program.limits, float)
        self.highs, self.solved, self.serial = _relaxation(program), 0, count()
        self.given: set[bytes] = set()
        self.waiting: list[tuple[float, int, int, Bounds]] = []
        self._wait(-np.inf, 0, np.array([0 * self.limits, self.limits]))

    def forbid(self, variables: list[int]) -> None:
        """From now on these are 0."""
        self.limits[variables] = 0

    def next(self, cheaper_than: float = np.inf) -> tuple[NDArray[np.float64], float] | None:
        """The values and the cost of the cheapest solution not yet given."""
        while self.waiting and self.waiting[0][0] < cheaper_than:
            if self.solved >= self.allowed:
                self.complete = False
                return None
            *_, depth, bounds = heapq.heappop(self.waiting)
            if (relaxed := self._solve(bounds)) is None:
                continue
            values, cost, reduced = relaxed
            fractions = np.abs(values - np.rint(values)) * self.urgency
            if fractions.max() > 100 * TOLERANCE:
                variable = int(fractions.argmax())
                below, above = bounds.copy(), bounds.copy()
                below[1, variable], above[0, variable] = np.floor(values[variable]), np.ceil(values[variable])
                for branch in (above, below) if values[variable] % 1 < 0.5 else (below, above):
                    self._wait(cost, depth + 1, branch)
            elif cost >= cheaper_than or (
                self.waiting and cost - self.haste * depth > self.waiting[0][0] + TOLERANCE
            ):
                self._wait(cost, depth, bounds)
            else:
                for variable, rest in self._others(bounds, values):
                    self._wait(cost + abs(reduced[variable]), depth, rest)
                # Branches that split on another variable can arrive at the same telling values.
                if (told := np.rint(values[self.telling]).astype(int).tobytes()) not in self.given:
                    self.given.add(told)
                    return values.round(4), cost
        return None

    def _wait(self, cost: float, depth: int, bounds: Bounds) -> None:
        heapq.heappush(self.waiting, (cost - self.haste * depth, -next(self.serial), depth, bounds))

    def _solve(self, bounds: Bounds) -> tuple[NDArray, float, NDArray] | None:
        self.solved += 1
        upper = np.minimum(bounds[1], self.limits)
        if (bounds[0] > upper).any():
            return None
        self.highs.changeColsBounds(len(self.columns), self.columns, bounds[0], upper)
        self.highs.run()
        if self.highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        solution = self.highs.getSolution()
        return np.array(solution.col_value), self.highs.getObjectiveValue(), np.array(solution.col_dual)

    def _others(self, bounds: Bounds, values: NDArray) -> Iterator[tuple[int, Bounds]]:
        """The rest of a branch, split by the first telling variable in which it differs from these values."""
        agreeing = bounds.copy()
        for variable in self.telling:
            value = round(values[variable])
            for side, bound in ((1, value - 1), (0, value + 1)):
                if agreeing[0, variable] <= bound <= agreeing[1, variable]:
                    differing = agreeing.copy()
                    differing[side, variable] = bound
                    yield variable, differing
            agreeing[:, variable] = value


def _relaxation(program: IntegerProgram) -> highspy.Highs:
    highs, size = highspy.Highs(), len(program.costs)
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("presolve", "off")
    highs.addVars(size, np.zeros(size), np.array(program.limits, float))
    highs.changeColsCost(size, np.arange(size, dtype=np.int32), np.array(program.costs, float))
    rows, least, most = zip(*program.rows, strict=True)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    variables = np.array([variable for terms in rows for variable in terms], np.int32)
    weights = np.array([weight for terms in rows for weight in terms.values()], float)
    highs.addRows(
        len(rows),
        np.array(least, float),
        np.array(most, float),
        len(weights),
        starts[:-1],
        variables,
        weights,
    )
    return highs
