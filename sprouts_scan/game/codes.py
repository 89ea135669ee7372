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


class Action(StrEnum):
    """What an `Edit` does."""

    PICK = "pick"
    """Read the game at this place, or inside this box or ring, with no regard to earlier photos."""
    ADD_DOT = "add_dot"
    REMOVE_DOT = "remove_dot"
    ADD_LINE = "add_line"
    REMOVE_LINE = "remove_line"
    WIPE = "wipe"
    """What lies under or inside this path is no part of the game."""
    ACCEPT = "accept"
    """The dots and lines are as they were read, whatever the doubts."""
    TAKE_BACK = "take_back"
    """The last move is withdrawn, so judge this photo against the position before it."""
    RESULT = "result"
    """This player won, whatever the photo shows."""
