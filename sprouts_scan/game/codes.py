"""The fixed words of rulings. They are the same in Python, in JSON and in records."""

from enum import StrEnum


class Verdict(StrEnum):
    START = "start"
    LEGAL = "legal"
    NO_CHANGE = "no_change"
    ILLEGAL = "illegal"
    UNRESOLVED = "unresolved"

    @property
    def accepted(self) -> bool:
        return self not in (Verdict.ILLEGAL, Verdict.UNRESOLVED)


class State(StrEnum):
    IN_PROGRESS = "in_progress"
    FINISHED = "finished"
    UNRESOLVED = "unresolved"


class Question(StrEnum):
    """What can be unclear about one spot of a photo."""

    DOT = "dot"
    """Is this a dot?"""
    LINE = "line"
    """Is this a line of the game?"""
    JOIN = "join"
    """Does this line carry on, or reach the dot?"""
    TOUCH = "touch"
    """Do these lines touch?"""
