"""What is on the paper, legal or not: the form in which the reader hands a drawing to the rules."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from sprouts_scan.polyline import Place, Points
from sprouts_scan.rules.groups import Groups


@dataclass(frozen=True, eq=False)
class Stroke:
    """A piece of line. An end is a dot's index, or None where the line stops short of any dot."""

    start: int | None
    end: int | None
    path: Points
    confidence: float = 1.0

    @property
    def dots(self) -> list[int]:
        return [dot for dot in (self.start, self.end) if dot is not None]

    def reversed(self) -> Stroke:
        return Stroke(self.end, self.start, self.path[::-1], self.confidence)


class Meeting(Enum):
    CROSSING = "crossing"
    TOUCH = "touch"
    """Two lines touch or run along each other, or one ends on the other."""


@dataclass(frozen=True)
class Contact:
    """A place where lines meet and there is no dot. `strokes` index the sketch's strokes."""

    kind: Meeting
    place: Place
    strokes: tuple[int, ...]
    # Unless two lines plainly cross, either may go on as the other.
    course_guessed: bool = False


@dataclass(frozen=True, eq=False)
class Sketch:
    """Dots, with a radius and a confidence each, the strokes between them, and where strokes meet."""

    places: Points
    radii: tuple[float, ...]
    confidences: tuple[float, ...]
    strokes: tuple[Stroke, ...]
    contacts: tuple[Contact, ...] = ()

    @property
    def ink(self) -> Points:
        """The dots' places and all points of the strokes."""
        return np.vstack([self.places, *(stroke.path for stroke in self.strokes)])

    def degrees(self) -> list[int]:
        ends = [dot for stroke in self.strokes for dot in stroke.dots]
        return [ends.count(dot) for dot in range(len(self.places))]

    def edges(self) -> list[tuple[int, int, Points]]:
        """The strokes that have a dot at both ends."""
        return [(s.start, s.end, s.path) for s in self.strokes if s.start is not None and s.end is not None]

    def pieces(self) -> list[tuple[list[int], list[int]]]:
        """The dots and the strokes of each connected part."""
        count = len(self.places)
        groups = Groups(count + len(self.strokes))
        for index, stroke in enumerate(self.strokes, count):
            for dot in stroke.dots:
                groups.join(index, dot)
        for contact in self.contacts:
            for index in contact.strokes:
                groups.join(count + contact.strokes[0], count + index)
        parts: dict[int, tuple[list[int], list[int]]] = {}
        for item in range(count + len(self.strokes)):
            dots, strokes = parts.setdefault(groups.leader(item), ([], []))
            if item < count:
                dots.append(item)
            else:
                strokes.append(item - count)
        return list(parts.values())

    def part(self, dots: list[int], strokes: list[int]) -> Sketch:
        """Only these dots and strokes, numbered in this order."""
        dot_number: dict[int | None, int] = {dot: index for index, dot in enumerate(dots)}
        stroke_number = {stroke: index for index, stroke in enumerate(strokes)}
        kept = [self.strokes[index] for index in strokes]
        return Sketch(
            self.places[dots],
            tuple(self.radii[dot] for dot in dots),
            tuple(self.confidences[dot] for dot in dots),
            tuple(Stroke(dot_number.get(s.start), dot_number.get(s.end), s.path, s.confidence) for s in kept),
            tuple(
                replace(contact, strokes=tuple(stroke_number[index] for index in contact.strokes))
                for contact in self.contacts
                if all(index in stroke_number for index in contact.strokes)
            ),
        )
