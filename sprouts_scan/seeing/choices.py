"""Every uncertain step of a reading is a yes-or-no choice with odds, so that it can be read the other way."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from sprouts_scan.drawing import Question
from sprouts_scan.polyline import Place, Points


class Topic(Enum):
    """The kinds of choice. Each is one of the questions that players can answer."""

    DOT = auto()
    UNSEEN_DOT = auto()
    FAINT_LINE = auto()
    STUB = auto()
    GAP = auto()
    GRAZE = auto()
    FORK = auto()
    MEETING = auto()

    @property
    def question(self) -> Question:
        if self in (Topic.DOT, Topic.UNSEEN_DOT):
            return Question.DOT
        if self in (Topic.FAINT_LINE, Topic.STUB):
            return Question.LINE
        return Question.TOUCH if self is Topic.MEETING else Question.JOIN


Key = tuple[Topic, int, int]

Knowledge = Callable[[Topic, Points], float]
"""Log-odds to add to a choice about these points, from what is known apart from this photo."""


def no_knowledge(topic: Topic, points: Points) -> float:
    return 0.0


@dataclass(frozen=True)
class Choice:
    """`odds` is the natural logarithm of the odds for yes; `taken` is the answer that this reading took."""

    key: Key
    place: Place
    odds: float
    taken: bool

    @cached_property
    def cost(self) -> float:
        """Minus the log-probability of the answer taken."""
        against = -self.odds if self.taken else self.odds
        return max(against, 0.0) + math.log1p(math.exp(-abs(against)))

    @property
    def confidence(self) -> float:
        return math.exp(-self.cost)


@dataclass
class Chooser:
    """Takes the likelier answer to each choice, except to those in `reversed_keys`."""

    knowledge: Knowledge
    reversed_keys: frozenset[Key] = frozenset()
    made: dict[Key, Choice] = field(default_factory=dict)

    def choose(self, topic: Topic, points: Points, odds: float) -> Choice:
        """Decide about these points. The topic and their middle identify the choice between readings."""
        x, y = points[len(points) // 2].tolist()
        key = (topic, round(x), round(y))
        odds += self.knowledge(topic, points)
        self.made[key] = Choice(key, (x, y), odds, (odds > 0) != (key in self.reversed_keys))
        return self.made[key]
